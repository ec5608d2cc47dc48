package plan

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func TestUsersTextStaysInsideLabels(t *testing.T) {
	const hostile = "x\"]\nclick n1 \"http://evil\" <img src=x> `**b**` %%{init:{}}%% $$a$$ fa:fa-car #9829; |"
	restart := irtest.Handler(hostile, irtest.Task(&ir.Unit{Name: ir.Text(hostile), State: ir.UnitRestarted}))
	program := irtest.Program(irtest.InRole(hostile, 1, irtest.Notifying(hostile, irtest.File("/"+hostile, ""))), irtest.Flush(restart))
	program.Host.Name = hostile
	chart := Mermaid([]Picture{PictureOf(program)})
	_, body, _ := strings.Cut(chart, "flowchart LR\n")
	harmless := regexp.MustCompile(`"([\pL\pN ,./_→-]|#\d+;|<br>)*"`)
	if rest := harmless.ReplaceAllString(body, ""); strings.Count(body, "evil") != 5 || strings.ContainsAny(rest, "\"`%$#<x") {
		t.Errorf("outside the labels stands:\n%s\nin:\n%s", rest, chart)
	}
}
