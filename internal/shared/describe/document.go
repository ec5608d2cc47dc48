package describe

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// Document returns a text as a template would spell it: what is known stands as
// it is, and the rest in braces.
func Document(text ir.Expr) string {
	if known, ok := ir.Known(text); ok {
		return known
	}
	var out strings.Builder
	writeDocument(&out, text)
	return out.String()
}

// literalBraces keeps known text from passing for the parts that are not.
var literalBraces = strings.NewReplacer("{{", `{{ "{{" }}`, "{%", `{{ "{%" }}`, "<secret ", `{{ "<secret " }}`)

func writeDocument(out *strings.Builder, text ir.Expr) {
	for _, piece := range ir.Pieces(text) {
		switch piece := piece.(type) {
		case ir.Text:
			out.WriteString(literalBraces.Replace(string(piece)))
		case *ir.Secret:
			out.WriteString(Expr(piece))
		case *ir.Cond:
			out.WriteString("{% if " + Expr(piece.If) + " %}")
			writeDocument(out, piece.Then)
			if piece.Else != ir.Text("") {
				out.WriteString("{% else %}")
				writeDocument(out, piece.Else)
			}
			out.WriteString("{% endif %}")
		default:
			if spelled := Expr(piece); strings.HasPrefix(spelled, "{%") { // A loop, as it is written.
				out.WriteString(spelled)
			} else {
				out.WriteString("{{ " + spreadOut(spelled) + " }}")
			}
		}
	}
}

// maxLine is the length from which an expression is spread over lines.
const maxLine = 160

var textOrPunctuation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|[][{}()]|, ?`)

// spreadOut puts each item of a long expression's lists and dicts on a line of its own, so that a diff shows which has changed.
func spreadOut(spelled string) string {
	if len(spelled) < maxLine || strings.Contains(spelled, "\n") {
		return spelled
	}
	var open []string
	newLine := func() string { return "\n" + strings.Repeat("  ", len(open)) }
	return textOrPunctuation.ReplaceAllStringFunc(spelled, func(token string) string {
		switch token {
		case "(", "[":
			open = append(open, token)
		case "{":
			open = append(open, token)
			return token + newLine()
		case ")", "]", "}":
			open = open[:max(len(open)-1, 0)]
		case ",", ", ":
			if len(open) > 0 && open[len(open)-1] != "(" {
				return "," + newLine()
			}
		}
		return token
	})
}
