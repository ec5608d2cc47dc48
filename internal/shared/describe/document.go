package describe

import (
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
				out.WriteString("{{ " + spelled + " }}")
			}
		}
	}
}
