package describe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Levels of precedence, loosest first, as in Jinja.
const (
	levelIf = iota
	levelOr
	levelAnd
	levelNot
	levelCompare
	levelSum
	levelProduct
	levelAtom
)

var infix = map[ir.Op]int{
	ir.OpOr: levelOr, ir.OpAnd: levelAnd,
	ir.OpSame: levelCompare, ir.OpBefore: levelCompare, ir.OpEqual: levelCompare, ir.OpLess: levelCompare, ir.OpIntEqual: levelCompare, ir.OpIntLess: levelCompare,
	ir.OpAdd: levelSum, ir.OpSubtract: levelSum, ir.OpConcat: levelSum, ir.OpAppend: levelSum,
	ir.OpMultiply: levelProduct, ir.OpFloorDivide: levelProduct, ir.OpModulo: levelProduct,
	ir.OpFloatAdd: levelSum, ir.OpFloatSubtract: levelSum, ir.OpFloatMultiply: levelProduct, ir.OpFloatDivide: levelProduct, ir.OpDivide: levelProduct,
}

var negated = map[ir.Op]string{ir.OpSame: "!=", ir.OpEqual: "!=", ir.OpIntEqual: "!=", ir.OpLess: ">=", ir.OpIntLess: ">="}

// Expr writes an expression much as Jinja would.
func Expr(e ir.Expr) string { return operand(e, levelIf) }

// operand is Expr, in brackets if it binds more loosely than level.
func operand(e ir.Expr, level int) string {
	text, own := spell(e)
	if own < level {
		return "(" + text + ")"
	}
	return text
}

func spell(e ir.Expr) (string, int) {
	switch e := e.(type) {
	case ir.Text:
		return strconv.Quote(string(e)), levelAtom
	case ir.Truth, ir.Number:
		return fmt.Sprint(e), levelAtom
	case ir.Items:
		return "[" + join(e, ", ", levelIf) + "]", levelAtom
	case *ir.Var:
		return e.Name, levelAtom
	case *ir.OpenGroup:
		return e.What, levelAtom
	case *ir.Identity:
		return string(e.Part), levelAtom
	case *ir.NewAnswer:
		return Answer(e) + " is new", levelCompare
	case *ir.Secret:
		return e.String(), levelAtom
	case *ir.Apply:
		return apply(e)
	case *ir.Cond:
		return fmt.Sprintf("%s if %s else %s", operand(e.Then, levelOr), operand(e.If, levelOr), Expr(e.Else)), levelIf
	case *ir.Collect:
		filter := ""
		if e.Where != nil && e.Where != ir.Truth(true) {
			filter = " if " + operand(e.Where, levelOr)
		}
		return fmt.Sprintf("[%s for %s in range(%s)%s]", Expr(e.Yield), e.Index.Name, Expr(e.Count), filter), levelAtom
	case *ir.Scan:
		return fmt.Sprintf("[%s for %s in range(%s) from %s = %s]", Expr(e.Next), e.Index.Name, Expr(e.Count), e.State.Name, Expr(e.Start)), levelAtom
	case *ir.With:
		return fmt.Sprintf("(%s with %s = %s)", Expr(e.Body), e.Name.Name, Expr(e.Value)), levelAtom
	case *ir.Abort:
		return "error(" + strconv.Quote(e.Message) + ")", levelAtom
	case *ir.Search:
		return "regex_search(" + join([]ir.Expr{e.Subject, e.Pattern.Source}, ", ", levelIf) + flags(e.Pattern) + flag(e.All, "all") + ")", levelAtom
	case *ir.Substitute:
		limit := flag(e.Limit > 0, fmt.Sprint("count=", e.Limit))
		return "regex_replace(" + join([]ir.Expr{e.Subject, e.Pattern.Source, e.Replacement}, ", ", levelIf) + flags(e.Pattern) + limit + ")", levelAtom
	}
	return fmt.Sprintf("<%T>", e), levelAtom
}

// Answer names what "rolec prepare" has recorded for a task.
func Answer(answer *ir.NewAnswer) string { return "the answer of " + strconv.Quote(answer.Title) }

func flags(pattern ir.Pattern) string {
	return flag(pattern.IgnoreCase, "ignorecase") + flag(pattern.Multiline, "multiline") + flag(pattern.DotAll, "dotall")
}

func flag(set bool, name string) string {
	if set {
		return ", " + name
	}
	return ""
}

func apply(e *ir.Apply) (string, int) {
	if level, ok := infix[e.Op]; ok {
		return join(e.Args, " "+e.Op.String()+" ", level+1), level
	}
	switch e.Op {
	case ir.OpNot:
		if inner, ok := e.Args[0].(*ir.Apply); ok && negated[inner.Op] != "" {
			return join(inner.Args, " "+negated[inner.Op]+" ", levelSum), levelCompare
		}
		return "not " + operand(e.Args[0], levelSum), levelNot
	case ir.OpContains, ir.OpHas, ir.OpIn:
		return operand(e.Args[1], levelSum) + " in " + operand(e.Args[0], levelSum), levelCompare
	case ir.OpItem, ir.OpAt, ir.OpGet, ir.OpField:
		return operand(e.Args[0], levelAtom) + "[" + Expr(e.Args[1]) + "]", levelAtom
	case ir.OpFloat:
		if literal, ok := ir.Known(e.Args[0]); ok {
			return literal, levelAtom
		}
		return spell(e.Args[0])
	case ir.OpList:
		return "[" + join(e.Args, ", ", levelIf) + "]", levelAtom
	case ir.OpDict:
		if cells, ok := e.Args[0].(*ir.Apply); ok && cells.Op == ir.OpList {
			var entries []string
			for entry := range slices.Chunk(cells.Args, 2) {
				entries = append(entries, join(entry, ": ", levelOr))
			}
			return "{" + strings.Join(entries, ", ") + "}", levelAtom
		}
		return "dict(" + Expr(e.Args[0]) + ")", levelAtom
	case ir.OpLiteral:
		if literal, ok := ir.Known(e.Args[0]); ok {
			return literal, levelAtom
		}
		return spell(e.Args[0])
	case ir.OpOperate:
		operator, _ := ir.Known(e.Args[0])
		return join(e.Args[1:], " "+operator+" ", levelAtom), levelSum
	case ir.OpIntText, ir.OpData, ir.OpText, ir.OpPrinted, ir.OpShown, ir.OpHeld, ir.OpArgument, ir.OpAsBool, ir.OpAsString, ir.OpAsInt, ir.OpAsFloat, ir.OpAsList, ir.OpAsDict:
		return spell(e.Args[0])
	default:
		if len(e.Args) == 0 {
			return e.Op.String(), levelAtom
		}
		return e.Op.String() + "(" + join(e.Args, ", ", levelIf) + ")", levelAtom
	}
}

func join(operands []ir.Expr, separator string, level int) string {
	return strings.Join(lists.Map(operands, func(e ir.Expr) string { return operand(e, level) }), separator)
}

// Argument is Expr, but for a single word, which needs no quotes.
func Argument(e ir.Expr) string {
	if text, known := ir.Known(e); known && text != "" && strconv.Quote(text) == `"`+text+`"` && !strings.ContainsAny(text, " ,()[]{}") {
		return text
	}
	if items, ok := e.(ir.Items); ok {
		return "[" + strings.Join(lists.Map(items, Argument), " ") + "]"
	}
	if _, known := ir.Known(e); known || isLiteralData(e) {
		return Expr(e)
	}
	return "{{ " + Expr(e) + " }}"
}

func isLiteralData(e ir.Expr) bool {
	apply, ok := e.(*ir.Apply)
	if ok && apply.Op == ir.OpLiteral {
		_, ok = ir.Known(apply.Args[0])
		return ok
	}
	return false
}
