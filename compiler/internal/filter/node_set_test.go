package filter_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
)

func TestSetFiltersListOnTheNodeAsInTheCompiler(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	odd := strings.Fields("null true false -1 -2 -9 1.0 0.5 -2.75 0.1 1e20 4294967296 2305843009213693951 -9007199254740993")
	list := func(size, spread int) string {
		items := make([]string, random.IntN(size))
		for i := range items {
			if items[i] = strconv.Itoa(random.IntN(spread)); size < 10 && random.IntN(4) == 0 {
				items[i] = odd[random.IntN(len(odd))]
			}
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	pairs := []string{`[["b",3,"a",1,"b"],[1,"c"]]`, `[[[1],{"a":1},9,1],[[1],2]]`, `[{"b":1,"a":2},"ac"]`, `[[9,1],[]]`}
	for range 6 {
		pairs = append(pairs, "["+list(9, 20)+","+list(9, 20)+"]", "["+list(40, 300)+","+list(40, 300)+"]", "["+list(90, 70)+","+list(16, 70)+"]")
	}
	node := value.NewDict().With("pairs", value.String("["+strings.Join(pairs, ",")+"]")).
		With("ports", value.Strings([]string{"8080", "443", "22", "80"})).With("none", value.NewList()).With("n", value.Int(16))
	var expressions []string
	for _, name := range []string{"union", "intersect", "difference", "symmetric_difference"} {
		var each []string
		for i := range pairs {
			each = append(each, fmt.Sprintf("(node.pairs | from_json)[%d][0] | %s((node.pairs | from_json)[%[1]d][1])", i, name))
		}
		expressions = append(expressions, "["+strings.Join(each, ", ")+"] | to_json")
		for _, form := range []string{"node.ports | map('int') | @([22, 9, 443])", "[9, node.n, 1] | @([1, 16])", "[9, 1] | @(node.none)", "node.ports | @([9, 1])"} {
			expressions = append(expressions, strings.ReplaceAll(form, "@", name)+" | to_json")
		}
	}
	checkOnNodes(t, scope{value.NewDict().With("node", node)}, expressions)
}
