package rpm

import (
	"cmp"
	"slices"
	"strings"

	rpmutils "github.com/sassoftware/go-rpmutils"
)

// Version is [EPOCH:]VERSION[-RELEASE].
type Version struct{ Epoch, Version, Release string }

// ParseVersion reads one.
func ParseVersion(text string) (v Version) {
	if epoch, rest, found := strings.Cut(text, ":"); found {
		v.Epoch, text = epoch, rest
	}
	if v.Version = text; strings.Contains(text, "-") {
		dash := strings.LastIndexByte(text, '-')
		v.Version, v.Release = text[:dash], text[dash+1:]
	}
	return v
}

func (v Version) epoch() string { return cmp.Or(v.Epoch, "0") }

func (v Version) String() string {
	text := strings.TrimSuffix(v.Version+"-"+v.Release, "-")
	if v.epoch() != "0" {
		return v.Epoch + ":" + text
	}
	return text
}

// compare orders two parts of versions. The library does not know that a caret starts a snapshot of what is before it.
func compare(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "^"), strings.Split(b, "^"), rpmutils.Vercmp)
}

// sense has the flags of a header's relation.
type sense uint32

const (
	less    sense = 1 << 1
	greater sense = 1 << 2
	equal   sense = 1 << 3
	// early marks what a script needs that runs during the installation.
	early sense = 1<<5 | 1<<6 | 1<<7 | 1<<9 | 1<<10
)

// operators has each comparison as people write it, and as an index does.
var operators = map[sense]struct{ sign, word string }{
	less: {"<", "LT"}, less | equal: {"<=", "LE"}, equal: {"=", "EQ"}, greater | equal: {">=", "GE"}, greater: {">", "GT"},
}

func senseOf(sign string) sense {
	for s, operator := range operators {
		if operator.sign == strings.Replace(sign, "==", "=", 1) {
			return s
		}
	}
	return 0
}

// Dependency is a name with a range of versions. A name in brackets is a whole condition.
type Dependency struct {
	Name    string
	sense   sense
	version Version
}

func (d Dependency) comparison() sense { return d.sense & (less | equal | greater) }

func (d Dependency) String() string {
	if d.comparison() == 0 {
		return d.Name
	}
	return d.Name + " " + operators[d.comparison()].sign + " " + d.version.String()
}

// overlaps reports whether some version is in both ranges. One with no release stands for all its releases.
func (d Dependency) overlaps(other Dependency) bool {
	mine, theirs := d.comparison(), other.comparison()
	if d.Name != other.Name || mine == 0 || theirs == 0 {
		return d.Name == other.Name
	}
	a, b := d.version, other.version
	order := cmp.Or(compare(a.epoch(), b.epoch()), compare(a.Version, b.Version))
	if order == 0 && a.Release != "" && b.Release != "" {
		order = compare(a.Release, b.Release)
	} else if order == 0 && (a.Release == "" && mine&equal != 0 && b.Release != "" || b.Release == "" && theirs&equal != 0 && a.Release != "") {
		return true
	}
	switch {
	case order < 0:
		return mine&greater != 0 || theirs&less != 0
	case order > 0:
		return mine&less != 0 || theirs&greater != 0
	}
	return mine&theirs != 0
}

// condition is a Dependency, or several that are joined by words such as "or" and "if".
type condition struct {
	Dependency
	words    []string
	operands []condition
}

func (d Dependency) condition() condition {
	inner, isRich := strings.CutPrefix(d.Name, "(")
	if !isRich {
		return condition{Dependency: d}
	}
	var c condition
	for words := splitOutsideBrackets(strings.TrimSuffix(inner, ")")); len(words) > 0; {
		operand := Dependency{Name: words[0]}
		if words = words[1:]; len(words) >= 2 && senseOf(words[0]) != 0 {
			operand.sense, operand.version, words = senseOf(words[0]), ParseVersion(words[1]), words[2:]
		}
		if c.operands = append(c.operands, operand.condition()); len(words) > 0 {
			c.words, words = append(c.words, words[0]), words[1:]
		}
	}
	return c
}

func splitOutsideBrackets(text string) (words []string) {
	depth, start := 0, 0
	for i, r := range text + " " {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ' ' && depth == 0:
			words, start = append(words, text[start:i]), i+1
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// holds judges a condition by its dependencies. has reports whether one package meets all that it is given.
// Where "if" or "unless" leaves the choice to what a host has, one possible outcome is enough.
func (c condition) holds(has func(...Dependency) bool) bool {
	holds := func(operand condition) bool { return operand.holds(has) }
	switch {
	case len(c.operands) == 0:
		return has(c.Dependency)
	case len(c.words) == 0, c.words[0] == "without":
		return holds(c.operands[0])
	case c.words[0] == "or":
		return slices.ContainsFunc(c.operands, holds)
	case c.words[0] == "if", c.words[0] == "unless":
		return len(c.operands) < 3 || holds(c.operands[0]) || holds(c.operands[2])
	case c.words[0] == "with" && len(c.leaves()) == len(c.operands):
		return has(c.leaves()...)
	}
	return !slices.ContainsFunc(c.operands, func(operand condition) bool { return !holds(operand) })
}

func (c condition) leaves() (all []Dependency) {
	if len(c.operands) == 0 {
		return []Dependency{c.Dependency}
	}
	for _, operand := range c.operands {
		all = append(all, operand.leaves()...)
	}
	return all
}
