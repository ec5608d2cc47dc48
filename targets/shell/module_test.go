package shell

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// shModule returns a call of a module that is a shell script. The arguments are JSON.
func shModule(style ir.ModuleStyle, script, arguments string) *ir.Module {
	code := &ir.ModuleCode{Name: "ansible.legacy.own", Style: style, Entry: "own", Interpreter: "sh"}
	code.Files = []ir.ModuleFile{{Path: "own", Content: []byte("#!/bin/sh\n" + script + "\n")}}
	return &ir.Module{Code: code, Called: "own", Arguments: ir.OpLiteral.Of(ir.Text(arguments))}
}

// answering returns a call of a module that prints a text.
func answering(text string) *ir.Module {
	return shModule(ir.ModuleWantsJSON, "printf %s "+string(quote(text)), "{}")
}

// eachAwk is eachNode with another awk for each shell.
func eachAwk(t *testing.T, test func(*testing.T, *testNode)) {
	eachNode(t, func(t *testing.T, n *testNode) {
		awk := map[string]string{"dash": "mawk", "bash": "gawk", "busybox": "busybox"}[n.shell.Name]
		n.env = append(n.env, "PATH="+n.path("bin")+":"+testkit.PathWithAwk(t, awk))
		test(t, n)
	})
}

func sameJSON(t *testing.T, name, got, want string) {
	t.Helper()
	var a, b any
	testkit.Succeed(t, json.Unmarshal([]byte(want), &b))
	if err := json.Unmarshal([]byte(got), &a); err != nil {
		t.Errorf("%s: %v in %q", name, err, got)
	} else if diff := cmp.Diff(b, a); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

// The texts are those that ansible-core 2.20.3 gives such modules.
func TestModulesGetTheirArguments(t *testing.T) {
	const (
		given  = `{"s":"it's é\n $(x)","n":1,"l":[1,"a",null],"d":{"k":true},"e":""}`
		asJSON = `{"d": {"k": true}, "e": "", "l": [1, "a", null], "n": 1, "s": "it's \u00e9\n $(x)", "_ansible_check_mode": false, ` +
			`"_ansible_no_log": false, "_ansible_debug": false, "_ansible_diff": false, "_ansible_verbosity": 0, "_ansible_version": "2.20.3", ` +
			`"_ansible_module_name": "own", "_ansible_syslog_facility": "LOG_USER", "_ansible_selinux_special_fs": ["fuse", "nfs", "vboxsf", "ramfs", "9p", "vfat"], ` +
			`"_ansible_socket": null, "_ansible_shell_executable": "/bin/sh", "_ansible_keep_remote_files": false, "_ansible_tmpdir": "`
		asWords = `d='{'"'"'k'"'"': True}' e='' l='[1, '"'"'a'"'"', None]' n=1 s='it'"'"'s é` + "\n" + ` $(x)' _ansible_check_mode=False _ansible_no_log=False `
	)
	eachAwk(t, func(t *testing.T, n *testNode) {
		for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
			run(
				task(shModule(ir.ModuleWantsJSON, `cp "$1" json; stat -c %a "$1" "${1%/*}" >modes; echo "$1" >path; env >env; echo {}`, given)),
				task(shModule(ir.ModuleWantsWords, `cp "$1" words; [ -e "$(cat path)" ] || echo {}`, given)),
				task(shModule(ir.ModuleEmbedsJSON, "cat >embedded <<'END'\n<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>\nEND\necho '{\"changed\": true}'", given)),
			).want("ok=3 changed=1 failed=0")
			for file, want := range map[string]string{"json": asJSON, "embedded": asJSON, "words": asWords, "modes": "600\n700\n"} {
				if got := n.read(file); !strings.HasPrefix(got, want) {
					t.Errorf("%s is\n%s\nwant it to start with\n%s", file, got, want)
				}
				testkit.Succeed(t, os.Remove(n.path(file)))
			}
			if strings.Contains(n.read("env"), "$(x)") {
				t.Error("the arguments are in the environment")
			}
		}
	})
}

// The results are those that ansible-core 2.20.3 registers, but for the wording of what is wrong with some JSON.
func TestModulesAnswers(t *testing.T) {
	const failure = `"failed":true,"changed":false,"exception":"(traceback unavailable)"`
	unread := func(why, printed string) string {
		return `{` + failure + `,"rc":0,"module_stderr":"","module_stdout":"` + printed + `","msg":"Module result deserialization failed: ` + why + `"}`
	}
	cases := []struct{ printed, want string }{
		{"[noise]\n  {\"a\":\n1} \r\ntrail\n", `{"a":1,"failed":false,"changed":false,"warnings":["Module invocation had junk after the JSON data: trail"]}`},
		{`x {}`, unread("No start of json char found", "x {}")},
		{`{} x`, unread("No end of json char found", "{} x")},
		{"{}\n{}", unread("the text is not JSON: unexpected {", `{}\n{}`)},
		{"{\"a\":\"\xff\"}", unread("the text is not UTF-8", `{\"a\":\"?\"}`)},
		{`{"rc":2}`, `{` + failure + `,"rc":2,"msg":"Task failed: Action failed: Unknown error."}`},
		{`{"rc":2,"failed":false}`, `{"rc":2,"failed":false,"changed":false}`},
		{`{"failed":1,"skipped":true,"msg":["a"]}`, `{` + failure + `,"skipped":true,"msg":["a"]}`},
		{`{"rc":"0","changed":"no"}`, `{"rc":"0","changed":"no","failed":false}`},
		{`{"skipped":true,"changed":true,"warnings":[]}`, `{"skipped":true,"changed":true,"failed":false}`},
		{
			`{"stdout":"a\nb\u0000","stderr":"","invocation":{},"_ansible_x":1,"warnings":["w1"],"deprecations":[{"msg":"old"}]}`,
			`{"stdout":"a\nb\u0000","stdout_lines":["a","b\u0000"],"stderr":"","stderr_lines":[],"failed":false,"changed":false,"warnings":["w1"],"deprecations":[{"msg":"old"}]}`,
		},
	}
	eachAwk(t, func(t *testing.T, n *testNode) {
		var tasks []ir.Step
		for i, c := range cases {
			module := answering(c.printed)
			module.Answer = &ir.Var{Of: ir.Data}
			tasks = append(tasks, ignoring(task(module)), task(&ir.File{Path: n.text(string(rune('a' + i))), Content: ir.OpHeld.Of(module.Answer)}))
		}
		n.apply(tasks...).want("ok=21 changed=12 failed=0").says("warning: w1\n", "deprecated: old\n", "tasks.yml:7: ['a']\n")
		for i, c := range cases {
			sameJSON(t, c.printed, n.read(string(rune('a'+i))), c.want)
		}
	})
}

func TestAModuleFailsInItsOwnWords(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		absent := answering("{}")
		absent.Interpreter = n.text("absent")
		quiet := ignoring(task(answering(`{"failed":true,"msg":"hunter2","warnings":["hunter2"]}`)))
		quiet.Sensitive = true
		got := n.apply(
			ignoring(task(shModule(ir.ModuleWantsJSON, "echo half; echo broken >&2; exit 3", "{}"))), ignoring(task(absent)), quiet,
			task(answering(`{"failed":true,"msg":"no such unit","stderr":"see the log"}`)),
		).want("ok=3 changed=0 failed=1").says("tasks.yml:7: Module result deserialization failed: No start of json char found: half\nbroken\n",
			"The module interpreter '"+n.path("absent")+"' was not found.", "tasks.yml:7: no such unit: see the log\n")
		if strings.Contains(got.stdout+got.stderr, "hunter2") {
			t.Error("no_log shows the module's words")
		}
	})
}

func TestAModuleIsToldOfCheckDiffAndNoLog(t *testing.T) {
	const diffs = `{"changed":true,"diff":[{"before":"a\n","after":"b\n","after_header":"/x"},{"before":{"k":1},"after":{"k":2}},{"prepared":"ready"}]}`
	eachAwk(t, func(t *testing.T, n *testNode) {
		told := func(file string) *ir.Task {
			return task(shModule(ir.ModuleWantsWords, `. "$1"; echo $_ansible_check_mode $_ansible_diff $_ansible_no_log >`+file+"; printf %s "+string(quote(diffs)), "{}"))
		}
		secret := told("secret")
		secret.Secrets, secret.SecretArguments = []string{"password"}, true
		n.run(program(told("plain")), "--check", "--diff").want("ok=1 changed=1 failed=0").
			says("--- before: /x\n+++ after: /x\n@@ -1 +1 @@\n-a\n+b\n", "+++ after: own\n", "-    \"k\": 1\n+    \"k\": 2\n }\nready\n")
		if got := n.run(program(secret), "--diff").want("ok=1 changed=1 failed=0"); strings.Contains(got.stdout, "+b") || strings.Contains(got.stdout, "ready") {
			t.Errorf("the diff of a task with a secret is shown:\n%s", got.stdout)
		}
		if got := n.read("plain") + n.read("secret"); got != "True True False\nFalse True True\n" {
			t.Errorf("the modules were told %q", got)
		}
	})
}

func TestAModulesHandlerIsOwedBeforeItRuns(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		id := ir.HandlerID{Name: "restart"}
		notifying := task(shModule(ir.ModuleWantsJSON, `[ ! -e doom ] || { rm doom; kill -KILL $PPID; }; echo {}`, "{}"))
		notifying.Notify = []ir.HandlerID{id}
		flush := &ir.Flush{Handlers: []*ir.Handler{{ID: id, Final: true, Steps: []ir.Step{task(sh("echo ran >>log"))}}}}
		n.apply(notifying, flush).want("ok=1 changed=0 failed=0")
		n.write("doom", "")
		if killed := n.apply(notifying, flush); killed.status != -1 {
			t.Fatalf("the run was not killed: %+v", killed)
		}
		n.apply(notifying, flush).want("ok=2 changed=1 failed=0")
	})
}

func TestAModuleHasItsEnvironmentAndTimeLimit(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		module := shModule(ir.ModuleWantsJSON, `echo "{\"changed\": true, \"v\": \"$V${LC_ALL-}\"}"`, "{}")
		module.Answer = &ir.Var{Of: ir.Data}
		limit := &ir.Limit{Seconds: 1, Message: "too late"}
		n.apply(
			taskOf(&ir.Call{Steps: []ir.Step{module}, Env: []ir.EnvVar{{Name: "V", Value: ir.Text("a b")}}, Limit: &ir.Limit{Seconds: 60}}),
			task(&ir.Print{Message: ir.OpHeld.Of(module.Answer)}),
			taskOf(&ir.Call{Steps: []ir.Step{shModule(ir.ModuleWantsJSON, "sleep 60", "{}")}, Limit: limit}),
		).want("ok=2 changed=1 failed=1").says(`"v":"a b"`, "tasks.yml:7: too late")
	})
}

func TestABinaryModuleRuns(t *testing.T) {
	eachAwk(t, func(_ *testing.T, n *testNode) {
		module := shModule(ir.ModuleWantsJSON, "echo '{\"changed\": true}'; exit\n\x00\xff", "{}")
		n.apply(task(module)).want("ok=1 changed=1 failed=0")
		// cat is a binary whose answer is its arguments.
		binary, err := os.ReadFile(testkit.Need(n.t, "cat"))
		testkit.Succeed(n.t, err)
		module = shModule(ir.ModuleWantsJSON, "", `{"changed":true}`)
		module.Code.Interpreter, module.Code.Files[0].Content = "", binary
		n.boot(task(module)).want("ok=1 changed=1 failed=0")
	})
}

func pythonModule() *ir.Module {
	code := &ir.ModuleCode{Name: "ansible.builtin.x", Entry: "ansible/modules/x.py", Interpreter: "python", MinimumPython: "3.9"}
	code.Files = []ir.ModuleFile{{Path: code.Entry, Content: []byte("pass\n")}}
	return &ir.Module{Code: code, Arguments: ir.OpLiteral.Of(ir.Text(`{"a":1}`))}
}

// python puts a stand-in on the PATH, which logs how it is run. e2e has the launcher under a real one.
func (n *testNode) python(name, version string) {
	n.standIn(name, `[ "$1" != -c ] || { echo `+name+` >>asked; echo `+version+`; exit; }
		echo `+name+` "${1##*/}" "$2" "$3" "$(head -c 2 "${1%/*}/payload.zip")" "$(cut -c 1-31)" >>ran; echo {}`)
}

func TestPythonIsFoundOnce(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		n.python("python3.14", "3.14")
		n.python("named", "3.10")
		named := pythonModule()
		named.Interpreter = ir.Text("~/bin/named")
		n.apply(task(pythonModule()), task(named), task(pythonModule())).want("ok=3 changed=0 failed=0")
		const rest = ` launcher.py ansible.modules.x 0 PK {"ANSIBLE_MODULE_ARGS": {"a": 1` + "\n"
		if got, want := n.read("asked")+n.read("ran"), "python3.14\nnamed\n"+"python3.14"+rest+"named"+rest+"python3.14"+rest; got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	})
}

func TestAMissingLibraryIsNamedDespiteASecret(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		n.python("python3.14", "3.14")
		failing := func(message string) *ir.Task {
			secret := ignoring(task(answering(`{"failed":true,"msg":"` + message + `"}`)))
			secret.Secrets, secret.SecretArguments = []string{"password"}, true
			return secret
		}
		got := n.apply(
			task(pythonModule()), failing("Failed to import the required Python library (psycopg2) for (hunter2)"),
			failing("Task failed: Module failed: No module named 'ldap'"), failing("hunter2 says that modules need Python 3"),
		).says(": Failed to import the required Python library (psycopg2): the rest is hidden", ": No module named 'ldap': the rest is hidden")
		if strings.Contains(got.stdout+got.stderr, "hunter2") {
			t.Errorf("a secret is shown:\n%s", got.stderr)
		}
	})
}

func TestALackOfPythonIsFoundAsEarlyAsItCanBe(t *testing.T) {
	eachAwk(t, func(t *testing.T, n *testNode) {
		n.python("python3.14", "3.8")
		file := task(&ir.File{Path: n.text("made"), Content: ir.Text("x")})
		absent := pythonModule()
		absent.Interpreter = n.text("venv/python")
		for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
			run(file, task(pythonModule())).want("ok=0 changed=0 failed=1").says("need Python 3.9 or later, and " + n.path("bin/python3.14") + " is 3.8")
			run(file, task(absent)).want("ok=0 changed=0 failed=1").says("venv/python' was not found")
		}
		if n.read("made") != "" {
			t.Error("a task ran")
		}
		n.apply(file, &ir.If{Cond: ir.OpChecking.Of(), Then: []ir.Step{task(absent)}}).want("ok=1 changed=1 failed=0")
		n.apply(task(sh("true")), task(absent)).want("ok=1 changed=1 failed=1").says("tasks.yml:7: The module interpreter")
		n.python("newer", "3.12")
		n.apply(task(sh("mv bin/newer bin/python3.14")), task(pythonModule())).want("ok=2 changed=1 failed=0")
	})
}

func TestAModuleRunsAsAnotherUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can become another user")
	}
	eachAwk(t, func(t *testing.T, n *testNode) {
		module := shModule(ir.ModuleWantsWords, `. "$1"; touch "$_ansible_tmpdir/x" && echo "{\"warnings\": [\"$(id -un) $a $(stat -c %a "$1") in ${1%/*/*}\"]}"`, `{"a":1}`)
		becoming := taskOf(&ir.Call{Steps: []ir.Step{module}, User: ir.Text("nobody")})
		isLeft := func(run outcome) func() bool {
			_, folder, _ := strings.Cut(run.says("nobody 1 600 in /tmp/rolec.").stdout, " in ")
			folder, _, _ = strings.Cut(folder, "\n")
			return func() bool {
				_, err := os.Stat(folder)
				return err == nil
			}
		}
		killed := isLeft(n.apply(becoming, task(sh("kill -KILL $PPID"))))
		if !killed() {
			t.Error("the run was not killed in time")
		}
		if ended := isLeft(n.boot(becoming).want("ok=1 changed=0 failed=0")); killed() || ended() {
			t.Errorf("a folder is left: by the killed run %t, by the next %t", killed(), ended())
		}
	})
}

func TestAModulesSecretArgumentsCanBeWithheld(t *testing.T) {
	n := newNode(t, testkit.Shell{Argv: []string{"sh"}})
	secret := task(shModule(ir.ModuleWantsWords, `. "$1"; echo $password >got; echo "{\"failed\": true, \"msg\": \"bad $password\"}"`, `{"password":"hunter2"}`))
	secret.Secrets, secret.SecretArguments = []string{"password"}, true
	script, secrets, err := ApplyWithoutSecrets(program(secret))
	testkit.Succeed(t, err)
	n.write("secrets", string(secrets))
	n.env = append(n.env, "ROLEC_SECRETS="+n.path("secrets"))
	got := n.wait(n.command(func(*ir.Program) ([]byte, error) { return script, nil }, nil)).want("ok=0 changed=0 failed=1")
	if strings.Contains(string(script)+got.stdout+got.stderr, "hunter2") || n.read("got") != "hunter2\n" {
		t.Errorf("the module got %q, and the script or this shows it: %+v", n.read("got"), got)
	}
}

func TestAScriptWithoutAModulesSourceDoesNotRun(t *testing.T) {
	n := newNode(t, testkit.Shell{Argv: []string{"sh"}})
	for _, module := range []*ir.Module{pythonModule(), answering("{}")} {
		module.Code.Files = nil
		for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
			if got := run(task(sh("echo ran >log")), task(module)).says("only for reading", module.Code.Name); got.status != 1 || n.read("log") != "" {
				t.Errorf("it ran: %+v", got)
			}
		}
	}
}

func TestOnlyScriptsWithModulesCarryThem(t *testing.T) {
	script, err := Apply(program(taskOf(&ir.Call{Steps: []ir.Step{sh("true")}, User: ir.Text("nobody")})))
	testkit.Succeed(t, err)
	for _, name := range []string{"python", "shared_folder", "module_"} {
		if strings.Contains(string(script), name) {
			t.Errorf("the script has %q", name)
		}
	}
}

func TestStagingStopsBeforeAModuleThatRestarts(t *testing.T) {
	n := newNode(t, testkit.Shell{Argv: []string{"sh"}})
	logging := func(state string) *ir.Task {
		return task(shModule(ir.ModuleWantsWords, `. "$1"; echo $state >>log; echo {}`, `{"state":"`+state+`"}`))
	}
	p := program(logging("started"), logging("restarted"))
	n.run(p, "--stage")
	n.write("log", n.read("log")+"staged\n")
	n.run(p, "--resume")
	if got := n.read("log"); got != "started\nstaged\nrestarted\n" {
		t.Errorf("the log is %q", got)
	}
}
