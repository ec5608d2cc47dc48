package journal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

// nodeOfFormat1 returns a node as the first release's script for testdata/format1/site.yml left it:
// "failed" in its handler, or "staged" before its restart. Each JSON file has the whole state folder.
func nodeOfFormat1(t *testing.T, shell testkit.Shell, fixture string) *node {
	n := newNode(t, shell)
	var files map[string]string
	testkit.Succeed(t, json.Unmarshal([]byte(testkit.Read(t, "testdata/format1", fixture+".json")), &files))
	for name, content := range files {
		testkit.Write(t, n.path("state/"+name), strings.ReplaceAll(content, "/home/node", n.path("home")))
	}
	for _, name := range []string{"a", "kept", "b", "made"} {
		n.write(name, "new")
	}
	return n
}

var owedByFormat1 = map[string][]string{
	"failed": {"reload a token", "reload b token"},
	"staged": {"restart token", "reload a token", "reload b token"},
}

func TestFormat1OpensWhole(t *testing.T) {
	script := apply(t, testkit.Read(t, "testdata/format1/site.yml"))
	other := scriptOf(t, shell.Apply, compile(t, map[string]string{"other.yml": play("\n- command: sh mark other")}, compiler.Options{Playbook: "other.yml"}))
	emptied := apply(t, play(" []"))
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		for fixture, owed := range owedByFormat1 {
			n := nodeOfFormat1(t, shell, fixture)
			says(t, n.fails(script, "--status"), "owed: :Reload\n")
			says(t, n.succeeds(other), "debts/:Reload is owed by an earlier run")
			n.wantLog("other")
			n.succeeds(script)
			n.wantLog(owed...)
			n.wantNothingOwed()
			says(t, n.succeeds(emptied, "--prune"), "changed=2")
			if n.has("home/a") || !n.has("home/kept") {
				t.Errorf("%s: pruning leaves %v", fixture, n.files("home"))
			}
		}
		n := nodeOfFormat1(t, shell, "staged")
		n.succeeds(script, "--resume")
		n.wantLog(owedByFormat1["staged"]...)
	})
}

func TestAKillCannotHarmTheMigration(t *testing.T) {
	t.Parallel()
	script := withTicks(apply(t, testkit.Read(t, "testdata/format1/site.yml")))
	dash := testkit.Shell{Argv: []string{testkit.Need(t, "dash")}}
	run := func(n *node) (string, bool) { return n.run(script) }
	for point := 1; ; point += pointStep() {
		n := nodeOfFormat1(t, dash, "staged")
		if !n.interrupt(run, "kill", point) {
			t.Fatal("the plays never began")
		}
		began := strings.Contains(strings.Join(n.log(), ""), "!task")
		n.succeeds(script)
		if found := faults(owedByFormat1["staged"], n.log()); len(found) > 0 {
			t.Fatalf("after a kill at point %d: %q", point, found)
		}
		if began {
			return
		}
	}
}
