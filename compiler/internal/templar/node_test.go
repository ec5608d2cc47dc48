package templar_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// node computes what is left to run time, for ASCII text. Its variables hold
// bool, int, string or []string.
type node map[*ir.Var]any

// nodeFailure is what a node panics with where a real one would fail the task.
type nodeFailure string

// resolve returns what v comes to on the node.
func (n node) resolve(v value.Value) (resolved value.Value, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = value.Raise("%s", failure.(nodeFailure))
		}
	}()
	return n.value(v), nil
}

func (n node) value(v value.Value) value.Value {
	list := value.NewList()
	switch v := v.(type) {
	case value.Undefined, value.Invalid:
		panic(nodeFailure(value.Fault(v).Error()))
	case *value.Choice:
		if n.eval(v.If).(bool) {
			return n.value(v.Then)
		}
		return n.value(v.Else)
	case *value.Series:
		for i := range n.eval(v.Length).(int) {
			list.Append(n.value(v.At(ir.Number(i))))
		}
		return list
	case *value.List:
		for _, item := range v.Items() {
			list.Append(n.value(item))
		}
		return list
	case *value.Dict:
		dict := value.NewDict()
		for key, item := range v.All() {
			dict.Set(key, n.value(item))
		}
		return dict
	case value.Unknown:
		switch result := n.eval(v.Expr).(type) {
		case bool:
			return value.Bool(result)
		case int:
			return value.Int(result)
		default:
			return value.String(result.(string))
		}
	}
	return v
}

func (n node) eval(e ir.Expr) any {
	texts := []string{}
	switch e := e.(type) {
	case ir.Truth:
		return bool(e)
	case ir.Number:
		return int(e)
	case ir.Text:
		return string(e)
	case *ir.Var:
		return n[e]
	case *ir.Abort:
		panic(nodeFailure(e.Message))
	case *ir.Cond:
		if n.eval(e.If).(bool) {
			return n.eval(e.Then)
		}
		return n.eval(e.Else)
	case ir.Items:
		for _, item := range e {
			texts = append(texts, n.eval(item).(string))
		}
	case *ir.Collect:
		outer := n[e.Index]
		for i := range n.eval(e.Count).(int) {
			if n[e.Index] = i; n.eval(e.Where).(bool) {
				texts = append(texts, n.eval(e.Yield).(string))
			}
		}
		n[e.Index] = outer
	case *ir.Apply:
		return n.apply(e)
	}
	return texts
}

func (n node) apply(e *ir.Apply) any {
	var texts []string
	var numbers []int
	var lists [][]string
	for _, arg := range e.Args {
		switch arg := n.eval(arg).(type) {
		case bool:
			if e.Op == ir.OpNot {
				return !arg
			} else if arg == (e.Op == ir.OpOr) {
				return arg
			}
		case int:
			numbers = append(numbers, arg)
		case string:
			texts = append(texts, arg)
		case []string:
			lists = append(lists, arg)
		}
	}
	switch {
	case lists != nil:
		return onLists(e.Op, lists, texts, numbers)
	case texts != nil:
		return onTexts(e.Op, texts, numbers)
	case numbers != nil:
		return onNumbers(e.Op, numbers[0], numbers[len(numbers)-1])
	}
	return e.Op == ir.OpAnd
}

func onNumbers(op ir.Op, a, b int) any {
	results := map[ir.Op]any{
		ir.OpAdd: a + b, ir.OpSubtract: a - b, ir.OpMultiply: a * b, ir.OpIntEqual: a == b, ir.OpIntLess: a < b, ir.OpIntText: strconv.Itoa(a),
	}
	if b != 0 {
		remainder := (a%b + b) % b
		results[ir.OpModulo], results[ir.OpFloorDivide] = remainder, (a-remainder)/b
	}
	if results[op] == nil {
		panic(nodeFailure("division by zero"))
	}
	return results[op]
}

func onTexts(op ir.Op, texts []string, numbers []int) any {
	a, b := texts[0], texts[min(1, len(texts)-1)]
	switch op {
	case ir.OpSubstring:
		clamp := func(i int) int {
			if i < 0 {
				i += len(a)
			}
			return min(max(i, 0), len(a))
		}
		return a[min(clamp(numbers[0]), clamp(numbers[1])):clamp(numbers[1])]
	case ir.OpToInt:
		if number, err := strconv.Atoi(strings.TrimSpace(a)); err == nil {
			return number
		}
		return numbers[0]
	case ir.OpLines:
		if a == "" {
			return []string{}
		}
		return strings.Split(strings.TrimSuffix(a, "\n"), "\n")
	case ir.OpSplit:
		if b == "" {
			panic(nodeFailure("empty separator"))
		}
		return strings.Split(a, b)
	default:
	}
	return cmp.Or(map[ir.Op]any{
		ir.OpConcat: strings.Join(texts, ""), ir.OpEqual: a == b, ir.OpLess: a < b, ir.OpContains: strings.Contains(a, b),
		ir.OpHasPrefix: strings.HasPrefix(a, b), ir.OpHasSuffix: strings.HasSuffix(a, b), ir.OpFind: strings.Index(a, b),
		ir.OpLength: len(a), ir.OpLower: strings.ToLower(a), ir.OpUpper: strings.ToUpper(a),
		ir.OpTrimLeft: strings.TrimLeft(a, b), ir.OpTrimRight: strings.TrimRight(a, b),
		ir.OpReplace: strings.ReplaceAll(a, b, texts[len(texts)-1]), ir.OpFields: strings.Fields(a),
	}[op], any(fmt.Errorf("the test's node cannot do %s", op)))
}

func onLists(op ir.Op, lists [][]string, texts []string, numbers []int) any {
	list := lists[0]
	switch op {
	case ir.OpJoin:
		return strings.Join(list, texts[0])
	case ir.OpHas:
		return slices.Contains(list, texts[0])
	case ir.OpAppend:
		return slices.Concat(lists...)
	case ir.OpItem:
		if numbers[0] < -len(list) || numbers[0] >= len(list) {
			panic(nodeFailure("no such item"))
		}
		return list[(numbers[0]+len(list))%len(list)]
	default:
		return len(list)
	}
}
