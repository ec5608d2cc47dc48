package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

var versionTests = aliased(table{
	"version": {
		Params: params{
			required("version"), optional("operator", value.String("eq")), optional("strict", none), optional("version_type", none),
		},
		Accepts: runTimeInputs, Run: isVersion,
	},
}, map[string]string{"version_compare": "version"})

var versionOperators = map[string]relation{
	"==": value.Equal, "=": value.Equal, "eq": value.Equal,
	"!=": differs, "<>": differs, "ne": differs,
	"<": value.Less, "lt": value.Less,
	">": flipped(value.Less), "gt": flipped(value.Less),
	"<=": notAbove, "le": notAbove,
	">=": flipped(notAbove), "ge": flipped(notAbove),
}

// notAbove is atMost for integers, and evaluates each once.
func notAbove(a, b value.Value) (ir.Expr, error) { return value.Negated(value.Less(b, a)) }

// versionKey is a version as Python's tuples would order it: a list of numbers and words.
type versionKey []versionPart

// versionPart is a word, or a number of any length with no leading zeros.
type versionPart struct {
	text     string
	isNumber bool
}

func numberPart(digits string) versionPart { return versionPart{strings.TrimLeft(digits, "0"), true} }

func partOf(text string) versionPart {
	if strings.Trim(text, digits) == "" {
		return numberPart(text)
	}
	return versionPart{text: text}
}

// compare puts numbers before words.
func (p versionPart) compare(q versionPart) int {
	switch {
	case p.isNumber && q.isNumber:
		return cmp.Or(cmp.Compare(len(p.text), len(q.text)), cmp.Compare(p.text, q.text))
	case p.isNumber:
		return -1
	case q.isNumber:
		return 1
	}
	return cmp.Compare(p.text, q.text)
}

var versionSchemes = map[string]func(text string) (versionKey, bool){
	"loose": looseVersion, "strict": strictVersion, "semver": semanticVersion, "semantic": semanticVersion, "pep440": pythonVersion,
}

func isVersion(c *jinja.Call) (value.Value, error) {
	holds, ok := versionOperators[c.String("operator")]
	if !ok {
		return nil, value.Raise("%q is not an operator for versions", c.String("operator")).WithHint("use <, <=, ==, !=, >= or >")
	}
	scheme, err := versionScheme(c)
	if err != nil {
		return nil, err
	}
	var texts [2]ir.Expr
	for i, v := range [2]value.Value{c.Operand, c.Arg("version")} {
		if truth, _ := value.Truth(v); truth == ir.Truth(false) {
			return nil, value.Raise("a version cannot be empty")
		}
		texts[i], err = value.Text(v)
		if err != nil {
			return nil, err
		}
		known, _ := ir.Known(texts[i])
		if err := spendForParsing(c, len(known)); err != nil {
			return nil, err
		}
	}
	order, err := orderVersions(c, scheme, texts)
	if err != nil {
		return nil, err
	}
	answer, err := holds(c.Result(order), value.Int(0))
	return result(c, answer, err)
}

func versionScheme(c *jinja.Call) (string, error) {
	switch {
	case !c.IsNone("strict") && !c.IsNone("version_type"):
		return "", value.Raise("give strict or version_type, not both")
	case c.Bool("strict"):
		return "strict", nil
	case !c.Bool("version_type"):
		return "loose", nil
	case versionSchemes[c.String("version_type")] == nil:
		return "", value.Raise("%q is not a version_type", c.String("version_type")).WithHint("use loose, strict, semver or pep440")
	}
	return c.String("version_type"), nil
}

func orderVersions(c *jinja.Call, scheme string, texts [2]ir.Expr) (ir.Expr, error) {
	var keys [2]versionKey
	for i, e := range texts {
		text, ok := ir.Known(e)
		if !ok && scheme == "loose" {
			return ir.OpVersionOrder.Of(texts[:]...), nil
		} else if !ok && nodeSchemes[scheme] == nil {
			return nil, value.NotKnown(c.Result(e), "a "+scheme+" version").WithHint("the node can compare loose, strict and semver versions")
		} else if !ok {
			continue
		}
		keys[i], ok = versionSchemes[scheme](text)
		if !ok {
			return nil, value.Raise("%q is not a %s version", text, scheme)
		}
	}
	if _, known := ir.KnownList(ir.Items(texts[:])); !known {
		return orderOnNode(scheme, texts), nil
	}
	mixed := false
	order := slices.CompareFunc(keys[0], keys[1], func(p, q versionPart) int {
		mixed = p.isNumber != q.isNumber
		return p.compare(q)
	})
	if mixed && scheme == "loose" {
		return nil, value.Raise("the versions %q and %q cannot be compared: one has a number where the other has a word", texts[0], texts[1])
	}
	return ir.Number(order), nil
}

var looseParts = regexp.MustCompile(`[0-9]+|[a-z]+|[^0-9a-z.]+`)

func looseVersion(text string) (versionKey, bool) {
	return lists.Map(looseParts.FindAllString(text, -1), partOf), true
}

// highest sorts after every other part, as a release does after its previews.
var highest = versionPart{text: "~"}

var strictSyntax = regexp.MustCompile(`^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?\n?$`)

func strictVersion(text string) (versionKey, bool) {
	m := strictSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, false
	}
	return versionKey{numberPart(m[1]), numberPart(m[2]), numberPart(m[3]), {text: cmp.Or(m[4], highest.text)}, numberPart(m[5])}, true
}

var semanticSyntax = regexp.MustCompile(strings.NewReplacer("N", `(0|[1-9]\d*)`, "P", `(?:0|[1-9]\d*|\d*[a-zA-Z-][0-9a-zA-Z-]*)`).
	Replace(`^N\.N\.N(?:-(P(?:\.P)*))?(?:\+[0-9a-zA-Z-]+(?:\.[0-9a-zA-Z-]+)*)?\n?$`))

func semanticVersion(text string) (versionKey, bool) {
	m := semanticSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, false
	}
	key := versionKey{numberPart(m[1]), numberPart(m[2]), numberPart(m[3])}
	return append(key, lists.Map(strings.Split(cmp.Or(m[4], highest.text), "."), partOf)...), true
}

var pythonSyntax = regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
	`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
	`(-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?` +
	`([-_.]?dev[-_.]?(\d*))?` +
	`(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?$`)

// pythonVersion orders as PEP 440 does: 1.dev0 < 1a1 < 1 < 1+local < 1.post0.
func pythonVersion(text string) (versionKey, bool) {
	m := pythonSyntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return nil, false
	}
	epoch, release, preview, previewNumber, post, postNumber, dev, devNumber, local := m[1], m[2], m[3], m[4], m[5], m[6]+m[7], m[8], m[9], m[10]
	key, end := versionKey{numberPart(epoch)}, numberPart("")
	numbers, _ := looseVersion(release)
	for len(numbers) > 0 && numbers[len(numbers)-1] == end {
		numbers = numbers[:len(numbers)-1]
	}
	for _, number := range numbers {
		key = append(key, highest, number)
	}
	phase := highest
	if preview != "" {
		phase.text = strings.NewReplacer("p", "r", "c", "r").Replace(preview[:1])
	} else if post == "" && dev != "" {
		phase = end
	}
	key = append(key, end, phase, numberPart(previewNumber))
	key = append(key, rank(post != ""), numberPart(postNumber))
	key = append(key, rank(dev == ""), numberPart(devNumber))
	for _, word := range strings.FieldsFunc(local, func(r rune) bool { return strings.ContainsRune("-_.", r) }) {
		part := partOf(word)
		key = append(key, rank(part.isNumber), part)
	}
	return key, true
}

// rank is a part that sorts last if late, and otherwise first.
func rank(late bool) versionPart {
	if late {
		return highest
	}
	return numberPart("")
}
