package shell

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func (n *testNode) writes(name string) *ir.Task {
	return task(&ir.File{Path: n.text(name), Content: ir.Text(name)})
}

// revision is a program of site.yml, with a play for each list of steps.
func revision(plays ...[]ir.Step) *ir.Program {
	p := &ir.Program{Host: ir.Host{Name: "node"}, Playbook: "site.yml"}
	for i, steps := range plays {
		p.Plays = append(p.Plays, &ir.Play{Number: i + 1, Steps: steps})
	}
	return p
}

func (n *testNode) wantFiles(present, absent string) {
	n.t.Helper()
	for _, name := range strings.Fields(present + " " + absent) {
		if _, err := os.Lstat(n.path(name)); (err == nil) != strings.Contains(" "+present+" ", " "+name+" ") {
			n.t.Errorf("%s: %v, with %q wanted and %q not", name, err, present, absent)
		}
	}
}

func TestPruneRemovesOnlyWhatRolecBroughtAndLeft(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("replaced", "mine")
		n.write("real/.keep", "")
		testkit.Succeed(n.t, os.Symlink("real", n.path("alias")))
		testkit.Succeed(n.t, os.Symlink("replaced", n.path("was-a-link")))
		data := task(&ir.Directory{Path: n.text("data")})
		n.run(revision(
			[]ir.Step{data, notifying(n.writes("data/g[o]ne"), restartApp), n.writes("moved"), n.writes("modified"), n.writes("replaced"), n.writes("was-a-link")},
			[]ir.Step{n.writes("real/respelt"), n.writes("doubtful"), n.writes("node-1.conf"), flushFor(restartApp, true)},
		))
		other := revision([]ir.Step{n.writes("others")})
		other.Playbook = "other.yml"
		n.run(other).want("ok=1 changed=1 failed=0")
		n.write("modified", "mine")
		n.write("log", "")

		never, name := &ir.Var{Name: "never", Of: ir.Bool}, &ir.Var{Name: "name", Of: ir.String}
		next := revision(nil, []ir.Step{
			n.writes("moved"), task(&ir.File{Path: n.text("alias/respelt"), Content: ir.Text("real/respelt")}),
			&ir.If{Cond: never, Then: []ir.Step{n.writes("doubtful"), task(&ir.File{Path: ir.Concat(n.text("node-"), name, ir.Text(".conf")), Content: name})}},
			flushFor(restartApp, true),
		})
		const kept = "data moved modified replaced was-a-link real/respelt doubtful node-1.conf others"
		n.run(next).want("ok=2 changed=0 failed=0")
		n.run(next, "--prune", "--play", "2").want("ok=2 changed=0 failed=0")
		n.run(next, "--prune", "--check", "--mark=M").want("ok=3 changed=1 failed=0").says("M handler app:Restart+app")
		next.Partial = true
		n.run(next, "--prune").want("ok=2 changed=0 failed=0").says("nothing is pruned, as tags")
		n.wantFiles(kept+" data/g[o]ne", "")
		n.wantLog("")

		next.Partial = false
		n.run(next, "--prune").want("ok=4 changed=2 failed=0").says("kept: it was modified", "kept: it was there before")
		n.wantFiles(kept, "data/g[o]ne")
		n.wantLog("restart")
		n.run(next, "--prune").want("ok=2 changed=0 failed=0")
	})
}

func TestPruneTakesADroppedPlayOnlyWhenAsked(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		old := revision(nil, []ir.Step{n.writes("pod")})
		n.run(old)
		next := revision(nil)
		next.Live = []string{n.root}
		n.run(next, "--prune", "--play", "1").want("ok=0 changed=0 failed=0")
		n.run(next, "--prune-orphans", "--play", "1", "--stage").says("go on with --resume")
		n.wantFiles("pod", "")
		n.run(next, "--play", "1", "--resume").want("ok=1 changed=1 failed=0")
		n.wantFiles("", "pod")
	})
}

func TestPruneWaitsForEveryPlaybookOfAFile(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		of := func(playbook string, steps ...ir.Step) *ir.Program {
			p := revision(steps)
			p.Playbook = playbook
			return p
		}
		n.run(of("a.yml", n.writes("shared")))
		n.run(of("b.yml", n.writes("shared")))
		anywhere := &ir.Var{Name: "anywhere", Of: ir.String}
		n.run(of("a.yml", &ir.If{Cond: &ir.Var{Name: "never", Of: ir.Bool}, Then: []ir.Step{task(&ir.File{Path: anywhere, Content: anywhere})}}), "--prune").
			says("only the node knows which file tasks.yml:7")
		n.run(of("a.yml"), "--prune").says("kept: another playbook")
		n.wantFiles("shared", "")
		n.run(of("b.yml"), "--prune").want("ok=1 changed=1 failed=0")
		n.wantFiles("", "shared")
	})
}

func TestTheFirstReleaseAndThisShareAStateFolder(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, file := range orPanic(txtar.ParseFile("testdata/format1/state.txtar")).Files {
			content, name := strings.ReplaceAll(string(file.Data), "/home/node", n.root), filepath.Join(n.state, file.Name)
			if strings.HasPrefix(file.Name, "values/") { // The archive ends each file with a line feed.
				content = strings.TrimSuffix(content, "\n")
			}
			testkit.Succeed(n.t, os.MkdirAll(filepath.Dir(name), 0o700))
			testkit.Succeed(n.t, os.WriteFile(name, []byte(content), 0o600))
		}
		n.write("conf", "old")
		released := func(*ir.Program) ([]byte, error) {
			script, err := os.ReadFile("testdata/format1/apply")
			return bytes.Replace(script, []byte("machine=x86_64"), []byte("machine=$(uname -m)"), 1), err
		}

		id, said := ir.HandlerID{Name: "Restart app"}, &ir.Var{Name: "said.stdout", Of: ir.String}
		flush := &ir.Flush{Handlers: []*ir.Handler{{ID: id, Final: true, Steps: []ir.Step{task(logsLine(said))}}}}
		says := task(&ir.Run{Argv: ir.Texts("echo", "today"), Stdout: said, Observes: true})
		n.run(revision(nil), "--status").says("failed=1", "owed: :Restart+app")
		n.run(revision([]ir.Step{says, flush}), "--prune").want("ok=2 changed=1 failed=0").says("kept: it is not known which playbook")
		n.wantLog("then")

		staged := revision([]ir.Step{says, notifying(n.writes("conf"), id), flush})
		n.run(staged, "--stage").says("go on with --resume")
		n.wait(n.command(released, nil)).want("ok=0 changed=0 failed=1").says("has format 2")
		n.run(staged, "--resume").want("ok=1 changed=1 failed=0")
		n.wait(n.command(released, nil)).want("ok=3 changed=2 failed=0")
		n.wantLog("then today then")
		n.run(revision(nil), "--prune").want("ok=1 changed=1 failed=0")
		n.wantFiles("", "conf")
	})
}

func TestAPrunedDropInRestartsItsUnitThoughTheHandlerIsInAnEarlierPlay(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("systemctl", `case $1 in is-active) echo active ;; *restart) echo "$*" >>log ;; esac`)
		withUnitsHere := func(p *ir.Program) ([]byte, error) {
			script, err := Apply(p)
			return bytes.Replace(script, []byte("unit_folders='"), []byte("unit_folders='"+n.root+" "), 1), err
		}
		restart := task(&ir.Run{Argv: ir.Texts("systemctl", "restart", "app")})
		first := []ir.Step{&ir.Flush{Handlers: []*ir.Handler{{ID: restartApp, Final: true, Steps: []ir.Step{restart}}}}}
		for play, want := range map[string]string{"--play=2": "try-restart -- app.service", "--diff": "restart app"} {
			n.write("log", "")
			n.write("app.service.d/.keep", "")
			n.run(revision(first, []ir.Step{n.writes("app.service.d/bad.conf")}))
			n.wait(n.command(withUnitsHere, revision(first, nil), "--prune", play)).want("ok=2 changed=2 failed=0")
			n.wantLog(want)
		}
	})
}

func TestTheClaimsOfAKilledRunCount(t *testing.T) {
	n := dashNode(t)
	kept := []ir.Step{n.writes("kept")}
	n.run(revision(kept))
	n.run(revision(kept))
	killed := n.command(Apply, revision([]ir.Step{n.writes("kept"), n.writes("gone"), task(sh("kill -9 0"))}))
	killed.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if status := n.wait(killed).status; status != -1 {
		t.Fatalf("the run ended with %d", status)
	}
	n.run(revision(kept), "--prune", "--check").want("ok=2 changed=1 failed=0")
	n.run(revision(kept), "--prune").want("ok=2 changed=1 failed=0")
	n.wantFiles("kept", "gone")
	if owners := testkit.Read(t, n.state, "owners"); strings.Count(owners, "\n") != 1 {
		t.Errorf("the owners are %q", owners)
	}
}
