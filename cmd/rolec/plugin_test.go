//go:build e2e

package main_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/internal/testkit"
)

// pluginSite has the project in testdata/plugins/project.txtar. In its commands, $A is the folder of the real Ansible, which is not on the PATH.
func pluginSite(t *testing.T) *site {
	s := newSite(t)
	s.env = []string{"A=" + testkit.Ansible(t), "LANG=C.UTF-8", "HOME=" + t.TempDir(), "ROLEC_ANSIBLE=none"}
	project, err := txtar.ParseFile("testdata/plugins/project.txtar")
	testkit.Succeed(t, err)
	for _, file := range project.Files {
		s.write(file.Name, string(file.Data))
	}
	return s
}

const prepare = "rolec prepare --ansible $A"

func TestPluginsAnswerAsUnderAnsible(t *testing.T) {
	s := pluginSite(t)
	s.run("$A/bin/ansible-playbook -c local -e ansible_python_interpreter=$A/bin/python site.yml && mv root by-ansible && mkdir root && find . -name __pycache__ | xargs rm -rf")
	s.run(prepare + " && rolec build --ansible $A --target shell && sh out/node1/apply.sh && sh out/node2/apply.sh && diff -r by-ansible root")
	s.run("test -z \"$(find . -name __pycache__)\" && cp rolec.answers before && " + prepare + " && cmp rolec.answers before")
	s.omits("the public answers", s.read("rolec.answers"), s.dir, "hunter2", "2retnuh", "from the store")

	elsewhere := t.TempDir()
	s.run("cp -r . " + elsewhere + " && cd " + elsewhere + " && rolec build --target shell -o again && diff -r out again")
	s.run("rm -r secrets && rolec plan", `the lookup "store"`)
}

func TestPythonStartsOnce(t *testing.T) {
	s := pluginSite(t)
	s.write("filter_plugins/count.py", "import os\nPID = os.getpid()\nclass FilterModule:\n  def filters(self): return {'pid': lambda n: PID}\n")
	s.tasks(saving("out", "range(10000) | map('pid') | unique | length }} processes{{ ''"))
	s.run(prepare+" && rolec build --target shell && sh out/node1/apply.sh && cat root/out", "1 processes")
}

func TestWhatAPluginDependsOn(t *testing.T) {
	s := pluginSite(t)
	s.write("private/.gitignore", "*\n")
	s.write("private/word", "whispered")
	s.env = append(s.env, "WORD=ambient")
	s.tasks(
		saving("imported", "1 | helped"), saving("read", "evaluate_open | evaluate"), saving("csv", "lookup('csvfile', 'b', file='table.csv', delimiter=',')"),
		saving("private", `'open(\"private/word\").read()' | other`), saving("env", `'os.environ[\"WORD\"]' | third`),
		saving("{{ inventory_hostname }}", "1 | dice"),
	)
	s.write("group_vars/all/more.yml", `evaluate_open: 'open("files/table.csv").read()'`)
	s.run(prepare + " && rolec build --target shell && sh out/node1/apply.sh && sh out/node2/apply.sh && ! cmp root/node1 root/node2")
	s.omits("the public answers", s.run("cat rolec.answers", "a,1"), "whispered", "ambient", s.read("root/node1"))
	for _, file := range []string{"lib/helper.py", "files/table.csv", "filter_plugins/main.py"} {
		s.exits(1, "echo '#,' >>"+file+" && rolec build", "rolec prepare")
		s.run(prepare + " && rolec build")
	}
}

func TestPluginsThatMisbehave(t *testing.T) {
	s := pluginSite(t)
	s.write("filter_plugins/broken.py", "import absent_package\nclass FilterModule:\n  def filters(self): return {'broken': len}\n")
	s.write("test_plugins/computed.py", "class TestModule:\n  def tests(self): return {n + 'ish': bool for n in ['red']}\n")
	for expression, want := range map[string]string{
		"'1 / 0' | evaluate":                   "division by zero (main.py, line",
		"'exit(3)' | evaluate":                 "it has called exit(3)",
		"'print(7) or os._exit(4)' | evaluate": "exit status 4",
		"'object()' | evaluate":                "returns a value of the type object",
		"'bytes(1)' | evaluate":                "returns a value of the type bytes",
		"[] | grow":                            "changes its argument",
		"lookup('store', 'all')":               "reads all the variables",
		"1 | broken":                           "No module named 'absent_package'",
		"1 is blueish":                         "Ansible has no test of that name",
		"1 | community.general.countre":        `did you mean "counter"?`,
		"1 | absent.collection.f":              "ansible-galaxy collection install absent.collection",
	} {
		s.tasks(saving("out", expression))
		s.exits(1, prepare, "site.yml:4:", want)
	}
	s.tasks(saving("out", "1 | helped"))
	s.exits(1, "rolec prepare", "cannot run the filter helped: no Ansible is to be used")
}

// liveSite is a pluginSite whose hosts are reached through a stand-in for ssh, and have registered r.
func liveSite(t *testing.T, tasks ...string) *site {
	s := pluginSite(t)
	s.write("bin/ssh", "#!/bin/sh\nshift $(($# - 2))\nROLEC_STATE_DIR=$PWD/state-$1 exec sh -c \"$2\"\n")
	s.run("chmod +x bin/ssh")
	s.tasks(append([]string{`{command: "printf %s '{{ inventory_hostname }} é \"$x'", register: r}`}, tasks...)...)
	return s
}

const liveRollout = "PATH=$PWD/bin:$PATH rolec rollout --ansible $A"

func TestPluginsOnWhatTheNodeKnows(t *testing.T) {
	const own = "{{ inventory_hostname }}-"
	s := liveSite(t,
		saving(own+"types", "r.stdout | describe([r.rc, 1.5, none, {'$omit': true}], named=r.stdout_lines)"),
		saving(own+"chain", "r.stdout | reversed_text | count_of + 1"),
		saving(own+"test", "r.stdout is mirrored"),
		saving(own+"data", "('dict(big=2**80, part=[' ~ r.rc ~ '])') | evaluate | dict2items | map(attribute='key') | join"),
		saving(own+"branch", "(r.stdout | evaluate) if r.rc == 1 else 'not needed'"),
		saving(own+"once", "lazy")+"\n    vars: &lazy {lazy: '{{ r.stdout | reversed_text }}'}\n    when: r.rc == 1",
		saving(own+"again", "lazy")+"\n    vars: *lazy",
		saving(own+"{{ item }}", "(r.stdout ~ item) | reversed_text")+"\n    loop: [a, b]",
		saving(own+"skipped", "r.stdout | from_json | describe")+"\n    when: r.rc == 1",
		`{command: "true", register: never, when: r.rc == 1}`,
		saving(own+"default", "never.stdout | count_of | default('none')"),
		"block:\n    - "+saving(own+"never", "('1 / ' ~ r.rc) | evaluate")+"\n    rescue:\n    - "+saving(own+"rescued", "'division by zero' in ansible_failed_result.msg"),
	)
	s.run("$A/bin/ansible-playbook -c local -e ansible_python_interpreter=$A/bin/python site.yml && mv root by-ansible && mkdir root")
	s.omits("the rollout", s.run(liveRollout+" && diff -r by-ansible root"), "ignored")
	s.run("rolec plan --ansible $A", "needs-rollout", "run the filter describe on the controller")
	s.exits(4, "rolec build --ansible $A --target shell && sh out/node1/apply.sh", "the filter describe runs on the controller")
	s.run(`cp -r . "$HOME/old" && echo '#' >>filter_plugins/main.py && rolec diff --ansible $A "$HOME/old" .`, "node1")
}

func TestPluginsThatANodeCannotUse(t *testing.T) {
	s := liveSite(t)
	first := s.read("site.yml")
	for expression, want := range map[string]string{
		"r.rc | dice": "varies",
		"('os.system(\\\"touch ran\\\") #' ~ r.rc) | evaluate": "starts a program",
		"r.stdout | from_context":                              "reads the variable",
		"('(1,' ~ r.rc ~ ')') | evaluate":                      "returns what JSON cannot hold",
		"r.rc | describe({1: 2})":                              "a dict whose keys are not text",
	} {
		s.write("site.yml", first+"  - "+saving("out", expression)+"\n")
		s.exits(1, liveRollout+" -l node1", want)
	}
	s.run("test ! -e ran && test ! -e root/out")
}
