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
	"json_query": {Params: params{required("expr")}, Run: jsonQuery},
}, "community.general.")

// maxQuery bounds the length of a query, and with that its nesting.
const maxQuery = 8 << 10

type queryNode = parsing.ASTNode

// query evaluates JMESPath. It keeps its first error, and gives none from then on.
type query struct {
	call *jinja.Call
	// literals are the JSON texts of the query. In the tree, each is its index here.
	literals []value.Value
	err      error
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
	}
	answer := q.evaluate(tree, c.Operand)
	return answer, q.err
}

// setAside reads a literal as Python does, where `word` is a string too, and returns what stands for it.
func (q *query) setAside(quoted string) string {
	mark, text := quoted[:1], quoted[1:len(quoted)-1]
	text = strings.ReplaceAll(text, `\`+mark, mark)
	switch {
	case mark == `"`:
		return quoted
	case mark == "'":
		q.literals = append(q.literals, value.String(text))
	case json.Valid([]byte(text)):
		q.literals = append(q.literals, q.check(fromJSON(q.call, text)))
	default:
		q.literals = append(q.literals, q.check(fromJSON(q.call, `"`+strings.TrimLeftFunc(text, value.IsSpace)+`"`)))
	}
	return fmt.Sprintf("`%d`", len(q.literals)-1)
}

func (q *query) check(v value.Value, err error) value.Value {
	q.err = cmp.Or(q.err, err)
	if q.err != nil {
		return none
	}
	return v
}

func (q *query) evaluate(n queryNode, v value.Value) value.Value {
	if q.check(nil, q.call.Spend(1, 0)) == none {
		return none
	}
	child := func(i int) value.Value { return q.evaluate(n.Children[i], v) }
	switch n.NodeType {
	case parsing.ASTIdentity, parsing.ASTCurrentNode:
		return v
	case parsing.ASTLiteral:
		if index, ok := n.Value.(float64); ok {
			return q.literals[int(index)]
		}
	case parsing.ASTField:
		return q.item(v, "dict", value.String(n.Value.(string)))
	case parsing.ASTIndex:
		return q.item(v, "list", value.Int(n.Value.(int)))
	case parsing.ASTSlice:
		return q.slice(v, n.Value.([]*int))
	case parsing.ASTSubexpression, parsing.ASTIndexExpression, parsing.ASTPipe:
		return q.evaluate(n.Children[1], child(0))
	case parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTValueProjection:
		return q.project(n, child(0))
	case parsing.ASTFlatten:
		if list, ok := child(0).(*value.List); ok {
			return q.check(q.call.Filter("flatten", list, []value.Value{value.Int(1), no}, nil))
		}
		return none
	case parsing.ASTMultiSelectList, parsing.ASTMultiSelectHash:
		return q.selectSeveral(n, v)
	case parsing.ASTOrExpression, parsing.ASTAndExpression:
		if left := child(0); isQueryTrue(left) == (n.NodeType == parsing.ASTOrExpression) {
			return left
		}
		return child(1)
	case parsing.ASTNotExpression:
		return value.Bool(!isQueryTrue(child(0)))
	case parsing.ASTComparator:
		return q.compare(n.Value.(parsing.TokType), child(0), child(1))
	case parsing.ASTFunctionExpression:
		return q.function(n.Value.(string), n.Children, v)
	default:
	}
	return q.check(nil, value.Raise("the query is not JMESPath as Python reads it"))
}

// isQueryTrue differs from Python in that zero is true.
func isQueryTrue(v value.Value) bool {
	truth, _ := value.Truth(v)
	return truth == ir.Truth(true) || queryType(v) == "number"
}

func queryType(v value.Value) string {
	return map[string]string{
		"NoneType": "null", "bool": "boolean", "int": "number", "float": "number", "str": "string", "list": "array", "dict": "object",
	}[v.TypeName()]
}

func (q *query) item(v value.Value, kind string, key value.Value) value.Value {
	if v.TypeName() != kind {
		return none
	} else if found := q.check(value.Item(v, key)); value.Fault(found) == nil {
		return found
	}
	return none
}

func (q *query) slice(v value.Value, bounds []*int) value.Value {
	if v.TypeName() != "list" {
		return none
	}
	parts := []value.Value{none, none, none}
	for i, bound := range bounds {
		if bound != nil {
			parts[i] = value.Int(*bound)
		}
	}
	return q.check(value.Slice(v, parts[0], parts[1], parts[2]))
}

func (q *query) project(n queryNode, base value.Value) value.Value {
	if wanted := map[bool]string{true: "dict", false: "list"}[n.NodeType == parsing.ASTValueProjection]; base.TypeName() != wanted {
		return none
	}
	items, _ := elementsOf(base)
	projected := value.NewList()
	for _, item := range items {
		if n.NodeType == parsing.ASTFilterProjection && !isQueryTrue(q.evaluate(n.Children[2], item)) {
			continue
		}
		item = q.evaluate(n.Children[1], item)
		if item != none {
			projected.Append(item)
		}
	}
	return projected
}

func (q *query) selectSeveral(n queryNode, v value.Value) value.Value {
	if v == none {
		return none
	}
	list, dict := value.NewList(), value.NewDict()
	for _, child := range n.Children {
		if child.NodeType == parsing.ASTKeyValPair {
			dict.With(child.Value.(string), q.evaluate(child.Children[0], v))
		} else {
			list.Append(q.evaluate(child, v))
		}
	}
	// A filter measures what it passes on, which stops a query that doubles a value again and again.
	if n.NodeType == parsing.ASTMultiSelectHash {
		return q.check(q.call.Filter("combine", value.NewList(dict), nil, nil))
	}
	return q.check(q.call.Filter("list", list, nil, nil))
}

var queryOrders = map[parsing.TokType]relation{
	parsing.TOKLT: value.Less, parsing.TOKLTE: atMost, parsing.TOKGT: flipped(value.Less), parsing.TOKGTE: flipped(atMost),
}

func (q *query) compare(operator parsing.TokType, a, b value.Value) value.Value {
	holds, ordering := queryOrders[operator]
	if !ordering {
		same, err := value.Same(a, b)
		return q.check(value.Bool((same && queryType(a) == queryType(b)) == (operator == parsing.TOKEQ)), err)
	}
	for _, v := range [2]value.Value{a, b} {
		if kind := queryType(v); kind != "number" && kind != "string" {
			return none
		}
	}
	answer, err := holds(a, b)
	return q.check(value.Bool(answer == ir.Truth(true)), err)
}
