package filter_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
)

// withDocuments returns the recorded variables, of which the node has some as JSON.
func withDocuments(names ...string) scope {
	s := recordedScope()
	node, _ := s.Variable("node")
	for _, name := range names {
		node.(*value.Dict).With(name, must(s.evaluate(name+" | to_json")))
	}
	return s
}

// Ansible's own answers to these queries are checked against the compiler's.
func TestRecordedQueriesAnswerOnTheNode(t *testing.T) {
	var expressions []string
	for _, c := range readRecorded("testdata/query.txt") {
		if name, query, _ := strings.Cut(c.expression, " | "); strings.HasPrefix(name, "node") {
			expressions = append(expressions, c.expression+" | to_json")
		} else {
			expressions = append(expressions, "node."+name+" | from_json | "+query+" | to_json")
		}
	}
	checkOnNodes(t, withDocuments("users", "limits", "service", "nested"), expressions)
}

func TestALongQueryGrowsInProportion(t *testing.T) {
	query := strings.Repeat("[?uid > `1001` || name == 'x'].{name: name, uid: uid} | reverse(sort_by(@, &uid)) | ", 12) + "[*].name"
	checkOnNodes(t, withDocuments("users"), []string{"node.users | from_json | json_query(" + strconv.Quote(query) + ") | to_json"})
}

func TestAQueryOfAKnownShapeKeepsWhatIsKnown(t *testing.T) {
	hidden, _ := recordedScope().hidden()
	if got := must(hidden.evaluate("node.results | json_query('[*].item') | join")); got != value.String("xyzw") {
		t.Errorf("got %v", got)
	}
}
