package finder_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/installed"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// open returns the search of a project whose roles a and b are loaded.
func open(t *testing.T, dir, ansible string) *finder.Search {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	root, err := project.Open(dir, nil)
	testkit.Succeed(t, err)
	root.Share(root)
	settings, _ := config.Load(root)
	core, problem := installed.In(root.Join(ansible))
	if problem != nil {
		t.Fatal(problem)
	}
	library := &playbook.Library{
		YAML: yaml.NewLoader(), Config: settings, Dir: root, Root: root,
		Ansible: func() (*installed.Ansible, *diag.Diagnostic) { return core, nil },
	}
	f := &finder.Finder{Root: root, Config: settings, YAML: library.YAML, Ansible: library.Ansible, Collection: library.Collection}
	return f.Search(root, []project.Path{root.Join("roles/a"), root.Join("roles/b")})
}

// machine has a project, and a stand-in for Ansible beside it.
func machine(t *testing.T) *finder.Search {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/machine.txtar")
	testkit.Succeed(t, err)
	dir := t.TempDir()
	for _, file := range archive.Files {
		testkit.Write(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	testkit.Write(t, filepath.Join(dir, "project/library/binary"), "\x7fELF\x00\x01")
	return open(t, filepath.Join(dir, "project"), "../site")
}

// outcome is "rolec's NAME", the full name and the module's last line, or the problem.
func outcome(found finder.Found) string {
	if found.Problem != nil {
		return found.Problem.Message + " | " + found.Problem.Hint
	} else if found.Module.Code == nil {
		return "rolec's " + found.Module.Name
	}
	code := found.Module.Code
	text := strings.TrimSpace(string(code.Files[slices.IndexFunc(code.Files, func(file ir.ModuleFile) bool { return file.Path == code.Entry })].Content))
	return code.Name + " " + text[strings.LastIndexByte(text, '\n')+1:]
}

// The order of the search is what ansible-core 2.20 showed in a project like this one.
func TestNames(t *testing.T) {
	s := machine(t)
	for question, want := range map[string]string{
		"copy":                       "rolec's copy",
		"ansible.posix.sysctl":       "rolec's sysctl",
		"git":                        "ansible.builtin.git # core",
		"ansible.legacy.git":         "ansible.builtin.git # core",
		"tempfile":                   "ansible.legacy.tempfile # playbook",
		"ansible.legacy.tempfile":    "ansible.legacy.tempfile # playbook",
		"ansible.builtin.tempfile":   "rolec's tempfile",
		"tempfile ansible.builtin":   "rolec's tempfile",
		"tempfile acme.tools":        "ansible.legacy.tempfile # playbook",
		"first":                      "ansible.legacy.first # playbook",
		"second":                     "ansible.legacy.second # role",
		"deep":                       "ansible.legacy.deep # configured",
		"dated":                      "ansible.legacy.dated # deprecated",
		"twin":                       "ansible.legacy.twin # same",
		"rival":                      "roles/a/library/rival.sh and roles/b/library/rival.sh differ",
		"notes":                      `no module "notes", and nor has Ansible`,
		"hidden":                     `no module "hidden", and nor has Ansible`,
		"firewall":                   "acme.tools.firewall # installed",
		"ansible.builtin.firewall":   "acme.tools.firewall # installed",
		"acme.tools.wall":            "acme.tools.firewall # installed",
		"wall acme.gone acme.tools":  "acme.tools.firewall # installed",
		"acme.tools.sub.inner":       "acme.tools.sub.inner # below",
		"acme.tools.tune":            "rolec's sysctl",
		"user acme.tools":            "acme.tools.user # not core's",
		"acme.both.which":            "acme.both.which # project",
		"acme.tools.round":           "form a circle",
		"acme.tools.dead":            "acme.tools.dead has been removed from its collection | Use another.",
		"acme.tools.away":            "the collection acme.gone is not installed | run: ansible-galaxy collection install acme.gone",
		"cloudy":                     "ansible-galaxy collection install acme.cloud",
		"acme.tools.firewal":         `nor has acme.tools 1.2.3 | did you mean "firewall"?`,
		"gti":                        `did you mean "git"?`,
		"secnd":                      `did you mean "second"?`,
		"include_taks":               `did you mean "include_tasks"?`,
		"../library/first":           "has no module",
		"novel":                      "ansible.builtin.novel is an action plugin",
		"acme.tools.push":            "acme.tools.push is an action plugin",
		"acme.tools.shove":           "acme.tools.push is an action plugin",
		"acme.tools.served":          "acme.tools.served is an action plugin",
		"acme.tools.ios_thing":       "acme.tools.ios_thing is an action plugin",
		"push":                       "ansible.builtin.push is an action plugin",
		"debug acme.tools":           "ansible.builtin.debug is an action plugin",
		"mine":                       "ansible.legacy.mine is an action plugin",
		"template":                   "remove it from action_plugins/, or write ansible.builtin.template",
		"ansible.builtin.template":   "rolec's template",
		"acme.tools.win_thing":       "is written in PowerShell",
		"windows":                    "is written in PowerShell",
		"bare":                       "does not say what runs it",
		"broken":                     "library/broken.py imports ansible.module_utils.absent, which was not found",
		"acme.tools.dependent":       "needs acme.gone, and the collection acme.gone is not installed",
		"acme.tools.uses_dead_utils": "acme.tools.buried has been removed",
	} {
		words := strings.Fields(question)
		if got := outcome(s.Find(words[0], words[1:])); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
	if got := outcome(s.Original("ansible.builtin.ping")); got != "ansible.builtin.ping # core" {
		t.Errorf("the original of ping: %s", got)
	}
	later := s.With(s.Root.Join("roles/included"))
	if got := outcome(later.Find("ping", nil)) + ", " + outcome(s.Find("ping", nil)); got != "ansible.legacy.ping # included, rolec's ping" {
		t.Errorf("with and without an included role: %s", got)
	}
	if s.Find("firewall", nil).Module != later.Find("acme.tools.wall", nil).Module {
		t.Error("two names of one module give two modules")
	}
}

func TestWhatAModuleIsLike(t *testing.T) {
	s := machine(t)
	for name, want := range map[string]ir.ModuleCode{
		"git":                 {Entry: "ansible/modules/git.py", Interpreter: "python", MinimumPython: "3.9"},
		"marked":              {Entry: "ansible/legacy/marked.py", Interpreter: "python", MinimumPython: "3.9"},
		"acme.tools.firewall": {Entry: "ansible_collections/acme/tools/plugins/modules/firewall.py", Interpreter: "python", MinimumPython: "3.9", SetsFacts: true},
		"own":                 {Entry: "ansible/legacy/own.py", Interpreter: "python", MinimumPython: "3.9", SetsFacts: true},
		"first":               {Entry: "ansible/legacy/first.sh", Interpreter: "sh", Style: ir.ModuleWantsWords},
		"json":                {Entry: "ansible/legacy/json.pl", Interpreter: "perl", Style: ir.ModuleWantsJSON, SetsFacts: true},
		"inside":              {Entry: "ansible/legacy/inside.py", Interpreter: "python", Style: ir.ModuleEmbedsJSON},
		"binary":              {Entry: "ansible/legacy/binary", Style: ir.ModuleWantsJSON},
	} {
		got := *s.Find(name, nil).Module.Code
		got.Name, got.Digest, got.Files = "", "", nil
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestClosure(t *testing.T) {
	const utils, tools = "ansible/module_utils/", "ansible_collections/acme/tools/plugins/"
	always := []string{
		"ansible/__init__.py", utils + "__init__.py", utils + "basic.py", utils + "common/__init__.py", utils + "common/text.py", utils + "common/eager.py",
		utils + "_internal/__init__.py", utils + "_internal/_json/__init__.py", utils + "_internal/_json/_profiles/__init__.py",
		utils + "_internal/_json/_profiles/_module_legacy_c2m.py", "licenses/ansible-core/COPYING", "licenses/ansible-core/other.txt",
	}
	ofTools := []string{
		"ansible_collections/__init__.py", "ansible_collections/acme/__init__.py", "ansible_collections/acme/tools/__init__.py", tools + "__init__.py",
		tools + "module_utils/__init__.py", tools + "module_utils/rules.py", "licenses/acme.tools/COPYING", "licenses/acme.tools/MIT.txt",
	}
	s := machine(t)
	for name, more := range map[string][]string{
		"git": {"ansible/modules/__init__.py", "ansible/modules/git.py", utils + "six/__init__.py", utils + "urls.py"},
		"firewall": append([]string{
			tools + "modules/__init__.py", tools + "modules/firewall.py", tools + "module_utils/old/__init__.py", tools + "module_utils/net/__init__.py", tools + "module_utils/net/ports.py",
		}, ofTools...),
		"own": append([]string{"ansible/legacy/__init__.py", "ansible/legacy/own.py", utils + "helper.py", utils + "of_role.py", utils + "moved/__init__.py"}, ofTools...),
	} {
		found := s.Find(name, nil)
		if found.Problem != nil {
			t.Fatal(found.Problem)
		}
		var got []string
		for _, file := range found.Module.Code.Files {
			got = append(got, file.Path)
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Concat(always, more))), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestGroups(t *testing.T) {
	s := machine(t)
	for _, name := range []string{"acme.tools.all", "tools"} {
		members, problems := s.Group(name)
		if want := []string{"acme.tools.firewall", "acme.tools.user", "ansible.posix.sysctl"}; !slices.Equal(members, want) || len(problems) > 0 {
			t.Errorf("%s: got %v, %v", name, members, problems)
		}
	}
	if _, problems := s.Group("acme.tools.none"); !problems.HasErrors() {
		t.Error("a group that does not exist is no error")
	}
}
