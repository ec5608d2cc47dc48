package filter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The library only parses. Its interpreter works on Go's maps and floats, which
// would lose the order of keys and the difference between 1 and 1.0.
var queryFilters = alsoUnder(table{
	"json_query": {Params: params{required("expr")}, Run: jsonQuery, OnNode: jsonQuery},
}, "community.general.")

// maxQuery bounds the length of a query, and with that its nesting.
const maxQuery = 8 << 10

type queryNode = parsing.ASTNode

// query evaluates JMESPath as far as the data is known, and leaves the rest to the node (query_node.go).
type query struct {
	call *jinja.Call
	// literals are the JSON texts of the query. In the tree, each is its index here.
	literals []value.Value
	// unreadable is the error of the first that could not be read.
	unreadable error
}

var queryQuotes = regexp.MustCompile("(?s)'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"|`(?:[^`\\\\]|\\\\.)*`")

func jsonQuery(c *jinja.Call) (value.Value, error) {
	q, text := &query{call: c}, c.String("expr")
	if len(text) > maxQuery {
		return nil, value.Refuse("the query is longer than %d bytes", maxQuery)
	}
	tree, err := parsing.NewParser().Parse(queryQuotes.ReplaceAllStringFunc(text, q.setAside))
	if err != nil {
		return nil, value.Raise("the query is not JMESPath: %v", err)
	} else if q.unreadable != nil {
		return nil, q.unreadable
	}
	return q.evaluate(tree, c.Operand)
}

// setAside reads a literal as Python does, where `word` is a string too, and returns what stands for it.
func (q *query) setAside(quoted string) string {
	mark, text := quoted[:1], quoted[1:len(quoted)-1]
	text = strings.ReplaceAll(text, `\`+mark, mark)
	var literal value.Value = value.String(text)
	var err error
	switch {
	case mark == `"`:
		return quoted
	case mark == "'":
	case json.Valid([]byte(text)):
		literal, err = fromJSON(q.call, text)
	default:
		literal, err = fromJSON(q.call, `"`+strings.TrimLeftFunc(text, value.IsSpace)+`"`)
	}
	q.literals, q.unreadable = append(q.literals, literal), cmp.Or(q.unreadable, err)
	return fmt.Sprintf("`%d`", len(q.literals)-1)
}

func (q *query) evaluate(n queryNode, v value.Value) (value.Value, error) {
	if err := cmp.Or(q.call.Spend(1, 0), value.Fault(v)); err != nil {
		return nil, err
	}
	answer, err := q.operate(n, v)
	if err != nil {
		return nil, err
	}
	return q.settled(answer)
}

func (q *query) operate(n queryNode, v value.Value) (value.Value, error) {
	withFirst := func(use useOfValue) (value.Value, error) { return q.with(n.Children[0], v, use) }
	switch n.NodeType {
	case parsing.ASTIdentity, parsing.ASTCurrentNode:
		return v, nil
	case parsing.ASTLiteral:
		if index, ok := n.Value.(float64); ok {
			return q.literals[int(index)], nil
		}
	case parsing.ASTField:
		return eachSide(v, func(v value.Value) (value.Value, error) { return queryField(v, value.String(n.Value.(string))) })
	case parsing.ASTIndex:
		return eachSide(v, func(v value.Value) (value.Value, error) { return queryIndex(v, ir.Number(n.Value.(int))) })
	case parsing.ASTSlice:
		return ifOfType(v, "list", func() (value.Value, error) { return querySlice(v, n.Value.([]*int)) })
	case parsing.ASTSubexpression, parsing.ASTIndexExpression, parsing.ASTPipe:
		return withFirst(func(left value.Value) (value.Value, error) { return q.evaluate(n.Children[1], left) })
	case parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTValueProjection:
		return withFirst(func(base value.Value) (value.Value, error) { return q.project(n, base) })
	case parsing.ASTFlatten:
		return withFirst(func(list value.Value) (value.Value, error) {
			return ifOfType(list, "list", func() (value.Value, error) {
				return q.call.Filter("flatten", list, []value.Value{value.Int(1), no}, nil)
			})
		})
	case parsing.ASTMultiSelectList, parsing.ASTMultiSelectHash:
		return either(value.IsOfType(v, "NoneType"), v, just(none), func() (value.Value, error) { return q.selectSeveral(n, v) })
	case parsing.ASTOrExpression, parsing.ASTAndExpression:
		return withFirst(func(left value.Value) (value.Value, error) {
			decides, err := isQueryTrue(left)
			if err != nil {
				return nil, err
			} else if n.NodeType == parsing.ASTAndExpression {
				decides = ir.Not(decides)
			}
			return either(decides, left, just(left), func() (value.Value, error) { return q.evaluate(n.Children[1], v) })
		})
	case parsing.ASTNotExpression:
		fails, err := value.Negated(q.holds(n.Children[0], v))
		return result(q.call, fails, err)
	case parsing.ASTComparator:
		return q.withAll(n.Children, v, nil, func(sides []value.Value) (value.Value, error) {
			return q.compare(n.Value.(parsing.TokType), sides[0], sides[1])
		})
	case parsing.ASTFunctionExpression:
		return q.function(n.Value.(string), n.Children, v)
	default:
	}
	return nil, value.Raise("the query is not JMESPath as Python reads it")
}

func (q *query) holds(n queryNode, v value.Value) (ir.Expr, error) {
	answer, err := q.evaluate(n, v)
	if err != nil {
		return nil, err
	}
	return isQueryTrue(answer)
}

// isQueryTrue differs from Python in that zero is true.
func isQueryTrue(v value.Value) (ir.Expr, error) {
	return value.Convert(v, ir.Bool, func(v value.Value) (ir.Expr, error) {
		if d, ok := v.(value.Data); ok {
			return d.Apply(ir.OpQueryTruth), nil
		}
		truth, err := value.Truth(v)
		if err != nil {
			return nil, err
		}
		return ir.Or(truth, value.IsOfType(v, "int", "float")), nil
	})
}

// ifOfType is none for a value of another type.
func ifOfType(v value.Value, typeName string, answer lazyValue) (value.Value, error) {
	return either(value.IsOfType(v, typeName), v, answer, just(none))
}

func queryField(v value.Value, key value.String) (value.Value, error) {
	if value.IsData(v) {
		return value.OnNode(ir.OpQueryItem, []value.Value{v, key})
	} else if v.TypeName() != "dict" {
		return none, nil
	}
	has, err := value.Contains(v, key)
	if err != nil {
		return nil, err
	}
	return either(has, v, func() (value.Value, error) { return value.Item(v, key) }, just(none))
}

func queryIndex(v value.Value, index ir.Number) (value.Value, error) {
	if value.IsData(v) {
		return value.OnNode(ir.OpQueryItem, []value.Value{v, value.Int(index)})
	} else if v.TypeName() != "list" {
		return none, nil
	}
	items, _ := value.AsSeries(v)
	skipped, place := index, ir.Expr(index)
	if index < 0 {
		skipped, place = -(index + 1), value.Offset(items.Length, index)
	}
	return either(value.IntLess(skipped, items.Length), v, func() (value.Value, error) { return items.At(place), nil }, just(none))
}

func querySlice(v value.Value, bounds []*int) (value.Value, error) {
	parts := []value.Value{none, none, none}
	for i, bound := range bounds {
		if bound != nil {
			parts[i] = value.Int(*bound)
		}
	}
	return value.Slice(v, parts[0], parts[1], parts[2])
}

func (q *query) project(n queryNode, base value.Value) (value.Value, error) {
	p := projection{yield: n.Children[1]}
	if n.NodeType == parsing.ASTFilterProjection {
		p.where = &n.Children[2]
	}
	if n.NodeType != parsing.ASTValueProjection {
		return ifOfType(base, "list", func() (value.Value, error) { return q.mapped(base, p) })
	}
	return ifOfType(base, "dict", func() (value.Value, error) {
		values, err := q.call.Method("values", base, nil, nil)
		if err != nil {
			return nil, err
		}
		return q.mapped(values, p)
	})
}

// projection says what to make of a list's items.
type projection struct {
	// where is nil if all of them take part.
	where     *queryNode
	yield     queryNode
	keepsNone bool
}

func (q *query) mapped(list value.Value, p projection) (value.Value, error) {
	items, err := streamOf(list)
	if err != nil {
		return nil, err
	} else if items.selection != nil {
		return q.mappedOnNode(items.selection, p)
	}
	if p.where != nil {
		items, err = items.then(func(item value.Value) (value.Value, ir.Expr, error) {
			kept, err := q.holds(*p.where, item)
			return item, kept, err
		})
		if err != nil {
			return nil, err
		}
	}
	items, err = items.then(func(item value.Value) (value.Value, ir.Expr, error) {
		answer, err := q.evaluate(p.yield, item)
		if err != nil || p.keepsNone {
			return answer, ir.Truth(true), err
		}
		return answer, ir.Not(value.IsOfType(answer, "NoneType")), nil
	})
	if err != nil {
		return nil, err
	}
	return q.keptItems(items)
}

func (q *query) selectSeveral(n queryNode, v value.Value) (value.Value, error) {
	list, dict := value.NewList(), value.NewDict()
	for _, child := range n.Children {
		key, isPair := child.Value, child.NodeType == parsing.ASTKeyValPair
		if isPair {
			child = child.Children[0]
		}
		item, err := q.evaluate(child, v)
		if err != nil {
			return nil, err
		} else if isPair {
			dict.With(key.(string), item)
		} else {
			list.Append(item)
		}
	}
	// A filter measures what it passes on, which stops a query that doubles a value again and again.
	if n.NodeType == parsing.ASTMultiSelectHash {
		return q.call.Filter("combine", value.NewList(dict), nil, nil)
	}
	return q.call.Filter("list", list, nil, nil)
}

var queryOrders = map[parsing.TokType]relation{
	parsing.TOKLT: value.Less, parsing.TOKLTE: atMost, parsing.TOKGT: flipped(value.Less), parsing.TOKGTE: flipped(atMost),
}

func (q *query) compare(operator parsing.TokType, a, b value.Value) (value.Value, error) {
	holds := func(related relation) (value.Value, error) {
		answer, err := related(a, b)
		return result(q.call, answer, err)
	}
	switch operator {
	case parsing.TOKEQ:
		return holds(queryEqual)
	case parsing.TOKNE:
		return holds(func(a, b value.Value) (ir.Expr, error) { return value.Negated(queryEqual(a, b)) })
	default:
		haveOrder := ir.And(value.IsOfType(a, "int", "float", "str"), value.IsOfType(b, "int", "float", "str"))
		return either(haveOrder, q.call.Operand, func() (value.Value, error) { return holds(queryOrders[operator]) }, just(none))
	}
}

// queryEqual differs from Python in that a boolean equals no number.
func queryEqual(a, b value.Value) (ir.Expr, error) {
	same, err := value.Equal(a, b)
	if err != nil {
		return nil, err
	}
	differ := func(a, b value.Value) ir.Expr {
		return ir.And(value.IsOfType(a, "bool"), value.IsOfType(b, "int", "float"))
	}
	if !mayBeNumber(a) || !mayBeNumber(b) {
		return same, nil
	}
	return ir.And(same, ir.Not(ir.Or(differ(a, b), differ(b, a)))), nil
}

func mayBeNumber(v value.Value) bool { return value.IsNumber(v) || value.IsData(v) }
