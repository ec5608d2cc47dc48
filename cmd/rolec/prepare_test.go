package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rolec/rolec/internal/testkit"
)

// local is a command on the controller that notes each of its runs, in a file that rolec cannot tell from its words.
func local(name, script string, more ...string) string {
	task := fmt.Sprintf("name: %s\n    shell: |\n      echo %[1]s >>\"$RUNS\"; %s\n    delegate_to: localhost\n    register: %[1]s", name, script)
	return strings.Join(append([]string{task}, more...), "\n    ")
}

func show(expression string) string {
	return fmt.Sprintf(`copy: {content: "{{ %s }}", dest: "{{ root }}/shown"}`, expression)
}

const token = "od -An -N8 -tx8 /dev/urandom"

func newController(t *testing.T) *site {
	s := newSite(t)
	s.env = []string{"RUNS=" + filepath.Join(t.TempDir(), "runs"), "TMPDIR=" + t.TempDir()}
	return s
}

// expectRuns checks which commands have run since it was last called.
func (s *site) expectRuns(want string) {
	s.Helper()
	if got := strings.Join(strings.Fields(s.run(`touch "$RUNS"; cat "$RUNS"; rm "$RUNS"`)), " "); got != want {
		s.Errorf("these have run: %q, want %q", got, want)
	}
}

func (s *site) applied() string {
	s.Helper()
	s.run("rolec build --target shell && sh out/node1/apply.sh")
	return s.read("root/shown")
}

// snapshot changes whenever a file is written.
func (s *site) snapshot() (all string) {
	testkit.Succeed(s, filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			all += fmt.Sprintln(path, info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino)
		}
		return err
	}))
	return all
}

func TestOnlyPrepareRunsAnythingAndOnlyOnce(t *testing.T) {
	s := newController(t)
	s.tasks(local("first", "echo can''ary"), local("second", "echo {{ first.stdout }} | tr a-z A-Z"), show("second.stdout"))
	before := s.snapshot()
	s.exits(1, "rolec build", "site.yml:4", "rolec prepare")
	s.exits(1, "rolec bundle -o b || rolec fetch || rolec rollout --check", "rolec prepare")
	s.run("rolec check --strict && rolec check --confined && rolec plan && rolec vars node1 && rolec diff . . && rolec secrets")
	s.omits("a dry run", s.run("rolec prepare --dry-run", "first", "cannot be told yet"), "second")
	if s.expectRuns(""); s.snapshot() != before {
		t.Error("something was written")
	}

	printed := s.run("rolec prepare", "first", "second", "wrote secrets/.answers")
	s.omits("the output", strings.ToLower(printed+s.run("rolec plan; rolec vars node1; rolec check")), "canary")
	s.expectRuns("first second")
	before = s.snapshot()
	s.run("rolec prepare; rolec prepare --update; rolec secrets list", "nothing to prepare")
	if s.expectRuns(""); s.snapshot() != before || s.read("rolec.answers") != "" {
		t.Error("something was written again, or in public")
	}
	if got := s.applied(); got != "CANARY" {
		t.Errorf("the node has %q", got)
	}
	s.run(`test -z "$(ls -A "$TMPDIR")"`)
}

func TestACommandThatOnlyActsIsNotPrepared(t *testing.T) {
	s := newController(t)
	s.tasks(local("needed", "echo a"), local("drain", "true"), show("needed.stdout"))
	s.run("rolec prepare; rolec build", "site.yml:9", "needs-rollout")
	s.expectRuns("needed")
}

func TestAFailureLosesNoEarlierAnswer(t *testing.T) {
	s := newController(t)
	s.tasks(local("first", token), local("second", `test -e "$RUNS.ok" || { echo not yet >&2; exit 1; }`), show("first.stdout + second.stdout"))
	s.exits(1, "rolec prepare", "site.yml:1", "not yet")
	s.exits(1, "rolec build", "rolec prepare")
	s.exits(1, "rolec prepare", "not yet")
	s.run(`touch "$RUNS.ok"; rolec prepare`)
	s.expectRuns("first second second second")
}

func TestASignalEndsTheCommandAndLosesNoEarlierAnswer(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newController(t)
			s.write("slow.sh", `test ! -e pid || exit 0; echo $$ >pid.new; mv pid.new pid; exec sleep 600`)
			s.tasks(local("first", token+" | tee -a made.log"), local("second", "echo more >>made.log; sh slow.sh"), show("first.stdout + second.stdout"))
			cmd := s.command("exec rolec prepare")
			testkit.Succeed(t, cmd.Start())
			s.await("the command to start", func() bool { return s.read("pid") != "" })
			testkit.Succeed(t, cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("it has succeeded")
			}
			s.await("the command to end", func() bool {
				state, _ := os.ReadFile("/proc/" + strings.TrimSpace(s.read("pid")) + "/cmdline")
				return len(state) == 0
			})
			s.run(`rolec prepare && rolec build && test -z "$(ls -A "$TMPDIR")"`)
			s.expectRuns("first second second")
		})
	}
}

func (s *site) await(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestTwoAtOnceRunEachCommandOnce(t *testing.T) {
	s := newController(t)
	s.tasks(local("first", token), local("second", token), show("first.stdout + second.stdout"))
	s.run("rolec prepare & rolec prepare && wait $! && rolec build")
	s.expectRuns("first second")
}

func getOnController(name, more string) string {
	return fmt.Sprintf("uri: {url: \"{{ server }}/%s\", return_content: true, %s}\n    delegate_to: localhost\n    register: %[1]s", name, more)
}

func TestUpdateShowsANewReleaseAndKeepsTokens(t *testing.T) {
	testkit.Need(t, "curl")
	s := newController(t)
	s.handle("/latest", reply("notes\nv1\nend\n"), reply("notes\nv1\nend\n"), reply("notes\nv2\nend\n"))
	s.tasks(getOnController("latest", ""), show("latest.content"))
	if s.run("rolec prepare && rolec prepare", "wrote rolec.answers"); s.glob("secrets") != nil {
		t.Error("secrets/ was made")
	}
	s.tasks(getOnController("latest", ""), local("join", token), show("latest.content + join.stdout"))
	s.run("rolec prepare && rolec prepare --update --dry-run && cp -R . \"$TMPDIR/old\"")
	first, public := s.applied(), s.read("rolec.answers")
	s.run("rolec prepare --update", "no answer has changed")
	s.run("rolec prepare --update")
	if got := s.read("rolec.answers"); got != strings.Replace(public, " v1\n", " v2\n", 1) || got == public {
		t.Errorf("the public file was:\n%s\nand is:\n%s", public, got)
	}
	second := s.applied()
	if s.expectRuns("join"); second != strings.Replace(first, "v1", "v2", 1) {
		t.Errorf("%q became %q", first, second)
	}
	s.exits(1, "rolec prepare --update=jion", `named "jion"`)
	if s.run("rolec prepare --update=join"); s.applied() == second {
		t.Error("the token is the same")
	}

	s.stopServing()
	public = s.read("rolec.answers")
	if s.exits(1, "rolec prepare --update", "404"); s.read("rolec.answers") != public {
		t.Error("an update that failed has changed the public file")
	}
	s.tasks(getOnController("latest", ""), show("latest.content"))
	s.run(`cp site.yml "$TMPDIR/old" && rolec diff "$TMPDIR/old" .`, "-v1", "+v2")
	s.run("rolec prepare && grep join secrets/.answers && rolec prepare --prune && ! grep join secrets/.answers", "forgot 1 answer")
	if s.expectRuns("join"); s.count("/latest") != 4 {
		t.Errorf("there were %d requests", s.count("/latest"))
	}
}

func TestThePublicFileHoldsNoSecret(t *testing.T) {
	testkit.Need(t, "curl")
	s := newController(t)
	s.handle("/open", reply("v1"))
	s.handle("/leaky", reply(`{"access_token": "canary-1"}`))
	s.handle("/closed", reply("canary-2"))
	s.tasks(getOnController("open", ""), getOnController("leaky", ""), getOnController("closed", "url_username: me, url_password: canary-3"),
		show("open.content + leaky.content + closed.content"))
	s.omits("the output", s.run("rolec prepare && rolec plan && cat rolec.answers", "content: v1"), "canary")
	s.mentions("the node's file", s.applied(), "canary-1", "canary-2")
	s.run("mv secrets away && rolec check && rolec plan")

	s.write("rolec.answers", "version: 1\n<<<<<<< HEAD\n")
	s.exits(1, "rolec plan || rolec build || rolec prepare", "rolec.answers:2:1: error: rolec.answers has a merge conflict")
	s.mentions("the file", s.read("rolec.answers"), "<<<<<<<")
}

func TestAChangedFileOutdatesWhatNamesIt(t *testing.T) {
	s := newController(t)
	s.write("in.txt", "a\n")
	s.tasks(local("other", token), local("upper", "tr a-z A-Z <in.txt >mid.txt"), local("more", "echo z >>mid.txt"), local("read", "cat mid.txt"),
		show("read.stdout + other.stdout[:0]"))
	s.run("rolec prepare && chmod 600 in.txt && touch mid.txt && rolec prepare")
	s.expectRuns("other upper more read")
	s.write("in.txt", "b\n")
	s.exits(1, "rolec build", "outdated", "rolec prepare")
	s.run("rolec check && rolec prepare && rolec prepare")
	if s.expectRuns("upper more read"); s.applied() != "B\nz" {
		t.Errorf("the node has %q", s.applied())
	}
}

func TestAFileThatLaterWorkHasChangedIsMadeAgain(t *testing.T) {
	s := newController(t)
	for _, line := range []string{"one", "two"} {
		s.tasks(`local_action: copy content="head\n" dest=made.txt`, local("more", "echo "+line+" >>made.txt"), `copy: {src: made.txt, dest: "{{ root }}/shown"}`)
		if s.run("rolec prepare"); s.applied() != "head\n"+line+"\n" {
			t.Errorf("the node has %q", s.applied())
		}
	}
}

func TestAGuardedKeyIsNotMadeAgainForAnEdit(t *testing.T) {
	for guard, isAbsent := range map[string]string{"stat path=ca.key": "not ca.stat.exists", "shell ls ca.key || true": "not ca.stdout"} {
		t.Run(guard, func(t *testing.T) {
			s := newController(t)
			for _, edit := range []string{"", " # edited"} {
				s.tasks("local_action: "+guard+"\n    register: ca", local("make", token+" >ca.key"+edit, "when: "+isAbsent),
					`copy: {src: ca.key, dest: "{{ root }}/shown"}`)
				s.run("rolec prepare && rolec prepare && rolec build")
			}
			s.expectRuns("make")
			s.run("rm ca.key && rolec prepare && rolec build")
			s.expectRuns("make")
		})
	}
}

func TestHandlersRunOnceForEachNewAnswer(t *testing.T) {
	s := newController(t)
	for _, step := range []struct{ script, want string }{{"echo a", "x"}, {"echo 'a'", "x"}, {"echo b", "xx"}} {
		s.tasks(local("version", step.script, "notify: restart"), show("version.stdout")+"\n  handlers:\n  - name: restart\n    shell: printf x >>{{ root }}/log")
		s.run("rolec prepare && rolec prepare --update=all")
		if s.applied(); s.read("root/log") != step.want {
			t.Errorf("after %s, the log is %q", step.script, s.read("root/log"))
		}
	}
}

func TestATaskThatOutdatesItselfIsAnError(t *testing.T) {
	s := newController(t)
	s.write("n", "1")
	s.tasks(local("grow", `echo {{ lookup('file', 'n') }}1 >"$(echo n)"`), show("grow.stdout"))
	s.exits(1, "rolec prepare", "site.yml:4", "different each time")
}

func TestAnotherMachineBuildsTheSameBytes(t *testing.T) {
	s, home, there := newController(t), t.TempDir(), t.TempDir()
	s.write("hosts", "node1\nnode2\n")
	s.write("group_vars/all/site.yml", "root: /srv\n")
	s.tasks(local("ca", "mkdir -p ~/.pki && "+token+" >~/.pki/ca.key", "run_once: true"),
		local("sign", "cat {{ lookup('env', 'HOME') }}/.pki/ca.key >{{ playbook_dir }}/{{ inventory_hostname }}.crt; "+token),
		`copy: {src: "{{ inventory_hostname }}.crt", dest: /crt}`, `copy: {src: "~/.pki/ca.key", dest: /key}`, show("sign.stdout"))
	s.run(fmt.Sprintf("export HOME=%s; rolec prepare && rolec build", home))
	s.expectRuns("ca sign sign")
	s.run(fmt.Sprintf(`cp -R . %[1]s/project && cp -R %[2]s %[1]s/home && rm -r %[2]s/.pki *.crt && mkdir %[1]s/bin && ln -s "$(command -v rolec)" %[1]s/bin &&
		HOME=%[1]s/home PATH=%[1]s/bin rolec build -C %[1]s/project -o ../out && diff -r out %[1]s/out`, there, home))
}

func TestRolloutPreparesFirst(t *testing.T) {
	s := newController(t)
	s.write("hosts", "node1 ansible_connection=local\nnode2 ansible_connection=local\n")
	s.tasks(local("first", "echo a"), show("first.stdout"))
	if s.run("rolec rollout -l node1"); s.read("root/shown") != "a" {
		t.Errorf("the node has %q", s.read("root/shown"))
	}
	s.run("rolec rollout -l node1 && rolec rollout -l node1 --check")
	s.expectRuns("first")
}

func TestAnAnswerThatEarlierWorkWillOutdateCausesNoError(t *testing.T) {
	s := newController(t)
	for _, key := range []string{"old", "new"} {
		s.tasks(local("write", "echo "+key+": 1 >a.yml"), local("pass", "cp a.yml b.yml"), local("read", "cat b.yml"), show("(read.stdout | from_yaml)."+key))
		s.run("rolec check && rolec prepare && rolec build")
		s.expectRuns("write pass read")
	}
}
