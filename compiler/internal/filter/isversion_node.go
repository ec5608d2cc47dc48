package filter

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// nodeScheme says how the node reads a version that is not loose.
type nodeScheme struct {
	syntax *regexp.Regexp
	// lastGroup counts the groups that are the parts of its key, and preview is the one that a release lacks.
	lastGroup, preview ir.Number
}

var nodeSchemes = map[string]*nodeScheme{"strict": {strictSyntax, 5, 4}, "semver": {semanticSyntax, 4, 4}, "semantic": {semanticSyntax, 4, 4}}

func orderOnNode(scheme string, texts [2]ir.Expr) ir.Expr {
	a, b := keyOnNode(scheme, texts[0]), keyOnNode(scheme, texts[1])
	return ir.Select(ir.OpBefore.Of(a, b), ir.Number(-1), oneIf(ir.OpBefore.Of(b, a)))
}

// keyOnNode returns a versionKey as Data, in which a number is [0, n] and a word [1, text].
func keyOnNode(scheme string, text ir.Expr) ir.Expr {
	s := nodeSchemes[scheme]
	inPython := strings.NewReplacer(`\d`, "[0-9]", "$", `\Z`).Replace(s.syntax.String())
	match := &ir.Search{Pattern: ir.Pattern{Source: ir.Text(inPython)}, Subject: text}
	var groups ir.Items
	for number := range s.lastGroup {
		groups = append(groups, ir.OpItem.Of(match, number+1))
	}
	preview := groups[s.preview-1]
	groups[s.preview-1] = ir.Select(ir.OpEqual.Of(preview, nothing), ir.Text(highest.text), preview)
	words := value.ListIn(ir.OpSplit.Of(ir.Join(groups, "."), ir.Text(".")), value.Source{})
	key, _ := words.Collect(ir.Data, func(item value.Value) (ir.Expr, error) {
		word, err := value.Text(item)
		ranked := func(rank ir.Number, part ir.Expr) ir.Expr {
			return ir.OpList.Of(ir.OpData.Of(rank), ir.OpData.Of(part))
		}
		isNumber := ir.OpEqual.Of(ir.OpTrimLeft.Of(word, ir.Text(digits)), nothing)
		return ir.Select(isNumber, ranked(0, ir.OpToInt.Of(word, ir.Number(0))), ranked(1, word)), err
	})
	return ir.Select(nonEmpty(match), key, value.Abort(value.Raise("the text is not a %s version", scheme), ir.Data))
}
