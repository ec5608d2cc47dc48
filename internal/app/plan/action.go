package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
)

// maxShown is the most characters of one operand that are shown.
const maxShown = 400

func cut(text string) string {
	if runes := []rune(text); len(runes) > maxShown {
		return string(runes[:maxShown]) + "..."
	}
	return text
}

func expr(e ir.Expr) string { return cut(oneLine(describe.Expr(describe.AsWritten(e)))) }

func argument(e ir.Expr) string { return cut(oneLine(describe.Argument(describe.AsWritten(e)))) }

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// oneLine joins the lines of an expression as it is written. Those of a literal are escaped already.
func oneLine(text string) string { return lineBreak.ReplaceAllString(text, " ") }

// actionLine returns an action as a verb, its object, and each option that is set.
func actionLine(action ir.Action) string {
	if file, ok := action.(*ir.File); ok {
		action = withoutIdleName(*file)
	}
	text, object := describe.Headline(action)
	if object != nil {
		text += " " + argument(object)
	}
	if options := describe.Options(action); len(options) > 0 {
		text += " (" + joinFields(options, ", ") + ")"
	}
	if _, outputs := ir.Operands(action); len(outputs) > 0 {
		names := lists.Map(outputs, func(output **ir.Var) string { return (*output).Name })
		text += " -> " + strings.Join(names, ", ")
	}
	return text
}

// withoutIdleName drops the source's name, unless the path is plainly a folder.
func withoutIdleName(file ir.File) *ir.File {
	if path, _ := ir.Known(file.Path); !strings.HasSuffix(path, "/") {
		file.Name = nil
	}
	return &file
}

func joinFields(fields []describe.Field, separator string) string {
	texts := lists.Map(fields, func(field describe.Field) string { return strings.TrimSpace(field.Label + " " + fieldValue(field)) })
	return strings.Join(texts, separator)
}

func fieldValue(field describe.Field) string {
	switch {
	case field.Kind == describe.Hidden:
		return "hidden"
	case field.Kind == describe.Content:
		return summary(field.Value)
	case field.Kind == describe.Record:
		return "{" + joinFields(field.Parts, ", ") + "}"
	case field.Kind == describe.List:
		return "[" + joinFields(field.Parts, " ") + "]"
	case field.Value != nil:
		return argument(field.Value)
	}
	return ""
}

// summary gives the size of a content, or what it is made from.
func summary(content ir.Expr) string {
	if text, known := ir.Known(content); known {
		return fmt.Sprintf("of %d bytes", len(text))
	}
	where, names := "", []string{}
	ir.WalkExpr(content, func(part ir.Expr) {
		name := ""
		switch part := part.(type) {
		case *ir.Var:
			where, name = " on the node", part.Name
		case *ir.NewAnswer:
			where, name = " on the node", describe.Expr(part)
		case *ir.Secret:
			name = "secret " + part.Name
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	})
	return "made" + where + " from {" + strings.Join(names, ", ") + "}"
}
