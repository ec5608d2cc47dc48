//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/cloudinit"
	"github.com/rolec/rolec/targets/nocloud"
)

var (
	schemaSeed  = flag.Int("schema-seed", 1, "the seed of the snippets that are derived from cloud-init's schema")
	schemaTries = flag.Int("schema-tries", 3, "how many arbitrary values are tried at each place of that schema")
)

// verdict is what cloud-init says of a document. Refusal is empty if it is valid.
type verdict struct{ Text, Refusal string }

// ownRule matches what rolec refuses though the schema may take it.
var ownRule = regexp.MustCompile(`no absolute path|which rolec needs|the roles would|name and frequency must be text|ignore the whole user-data` +
	// The schemas miss three things that cloud-init then fails on.
	`|config\[\] needs the key type|(params|run_ansible\[\]) must be a mapping`)

// droppedList matches the empty lists that rolec takes, and leaves out.
var droppedList = regexp.MustCompile(`^\{"(write_files|bootcmd|runcmd)": \[\]\}$`)

func TestSnippetsAreJudgedAsCloudInitDoes(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	h := l.Host("node", 11)
	h.WriteFile("/run/cases.py", testkit.Read(t, "testdata/schema/cases.py"), 0o600)
	ask := func(arguments string) (verdicts []verdict) {
		for line := range strings.Lines(h.Run("python3 /run/cases.py " + arguments)) {
			var v verdict
			testkit.Succeed(t, json.Unmarshal([]byte(line), &v))
			verdicts = append(verdicts, v)
		}
		return verdicts
	}
	derived := fmt.Sprintf(" %d %d", *schemaSeed, *schemaTries)
	host := ir.Host{Name: "node", Platform: l.Platform()}

	var written []string
	compareVerdicts(t, ask("config"+derived), 800, func(v verdict) diag.List {
		userData, problems := cloudinit.UserData(&ir.Program{Host: host, CloudConfig: []ir.Snippet{{YAML: v.Text}}})
		if userData != nil {
			written = append(written, string(userData))
		}
		return problems
	})

	// Writing a snippet out again must not change how its scalars are read.
	list, err := json.Marshal(written)
	testkit.Succeed(t, err)
	h.WriteFile("/run/written", string(list), 0o600)
	for _, v := range ask("judge </run/written") {
		if v.Refusal != "" {
			t.Errorf("cloud-init refuses what rolec wrote: %s\n%s", v.Refusal, v.Text)
		}
	}

	if l.Release == "bookworm" {
		return // Its cloud-init holds a network-config to no schema.
	}
	compareVerdicts(t, ask("network"+derived), 200, func(v verdict) diag.List {
		_, problems := nocloud.Seed(&ir.Program{Host: host, NetworkConfig: &ir.Snippet{YAML: v.Text}})
		return problems
	})
}

// compareVerdicts wants at least so many valid documents, and as many invalid ones.
func compareVerdicts(t *testing.T, verdicts []verdict, least int, compile func(verdict) diag.List) {
	t.Helper()
	valid := 0
	for _, v := range verdicts {
		problems := slices.DeleteFunc(compile(v), func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
		if v.Refusal != "" {
			if len(problems) == 0 && !droppedList.MatchString(v.Text) {
				t.Errorf("rolec takes %s\ncloud-init: %s", v.Text, v.Refusal)
			}
			continue
		}
		valid++
		for _, problem := range problems {
			if !ownRule.MatchString(problem.Message) {
				t.Errorf("cloud-init takes %s\nrolec: %s", v.Text, problem.Message)
			}
		}
	}
	if t.Logf("%d valid and %d invalid documents", valid, len(verdicts)-valid); min(valid, len(verdicts)-valid) < least {
		t.Errorf("there are fewer than %d of one kind", least)
	}
}
