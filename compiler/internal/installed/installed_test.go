package installed_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/installed"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/testkit"
)

// lay makes a machine's files below a new folder, which @ stands for. An entry is
// "core SITE", "LINK -> TARGET" or "FILE: TEXT".
func lay(t *testing.T, entries []string) project.Path {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Succeed(t, err)
	for _, entry := range entries {
		entry = strings.ReplaceAll(entry, "@/", dir+"/")
		if site, isCore := strings.CutPrefix(entry, "core "); isCore {
			testkit.Write(t, filepath.Join(dir, site, "ansible/release.py"), "__version__ = '2.20.0'\n")
			testkit.Write(t, filepath.Join(dir, site, "ansible/module_utils/basic.py"), "")
		} else if link, target, isLink := strings.Cut(entry, " -> "); isLink {
			testkit.Succeed(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o755))
			testkit.Succeed(t, os.Symlink(target, filepath.Join(dir, link)))
		} else {
			file, text, _ := strings.Cut(entry, ": ")
			testkit.Write(t, filepath.Join(dir, file), text)
			testkit.Succeed(t, os.Chmod(filepath.Join(dir, file), 0o755))
		}
	}
	root, err := project.Open(dir, nil)
	testkit.Succeed(t, err)
	return root
}

func outcome(found *installed.Ansible, problem *diag.Diagnostic) string {
	if problem != nil {
		return problem.Message
	}
	return found.Package.Dir().String() + " " + found.Version
}

func TestOnPath(t *testing.T) {
	const inVenv, inUsr, inHome = "venv/lib/python3.12/site-packages", "usr/lib/python3/dist-packages", "home/.local/lib/python3.12/site-packages"
	system := []string{"usr/bin/python3.12: ", "usr/bin/python3 -> python3.12", "core " + inUsr}
	venv := func(start string, more ...string) []string {
		return append(more, "venv/bin/ansible-playbook: "+start, "venv/bin/python -> @/usr/bin/python3", "venv/pyvenv.cfg: version = 3.12.1",
			"core "+inVenv, "core "+inHome, "core venv/lib/python3.11/site-packages")
	}
	const plain, linked = "#!@/venv/bin/python", "bin/ansible-playbook -> ../venv/bin/ansible-playbook"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"none":             {nil, "ansible-playbook is not on the PATH"},
		"Debian":           {[]string{"usr/bin/ansible-playbook: #! @/usr/bin/python3"}, inUsr},
		"pip --user":       {[]string{"usr/bin/ansible-playbook: #!@/usr/bin/python3", "core " + inHome}, inHome},
		"python -s":        {[]string{"usr/bin/ansible-playbook: #!@/usr/bin/python3 -sP", "core " + inHome}, inUsr},
		"env":              {[]string{"bin/ansible-playbook: #!/usr/bin/env -S python3 -u"}, inUsr},
		"sudo pip":         {[]string{"bin/ansible-playbook: #!@/usr/bin/python3", "core usr/local/lib/python3.12/dist-packages"}, "usr/local/lib/python3.12/dist-packages"},
		"PYTHONPATH":       {venv(plain, linked, "core extra"), "extra"},
		"pipx":             {venv(plain, linked), inVenv},
		"a copied script":  {venv(plain, "bin/ansible-playbook: "+plain), inVenv},
		"a long path":      {venv("#!/bin/sh\n'''exec' \"@/venv/bin/python\" \"$0\" \"$@\"\n' '''", linked), inVenv},
		"uv, relocatable":  {venv("#!/bin/sh\n'''exec' \"$(dirname -- \"$(realpath -- \"$0\")\")\"/'python' \"$0\" \"$@\"\n' '''", linked), inVenv},
		"a wrapper":        {venv(plain, "usr/bin/ansible-playbook: #!/bin/sh\n# was /opt/ansible-playbook\nexec '@/venv/bin/ansible-playbook' \"$@\""), inVenv},
		"a wrapper's loop": {[]string{"bin/ansible-playbook: #!/bin/sh\n@/bin/ansible-playbook"}, "cannot tell"},
		"a container":      {[]string{"bin/ansible-playbook: #!/bin/sh\ndocker run image ansible-playbook"}, "cannot tell which ansible-core bin/ansible-playbook runs"},
		"a checkout":       {[]string{"core src/lib", "src/lib/ansible/cli/playbook.py: #!/usr/bin/env python", "bin/ansible-playbook -> ../src/lib/ansible/cli/playbook.py"}, "src/lib"},
		"a shim":           {venv(plain, "pyenv/shims/ansible-playbook: #!/bin/bash", "pyenv/versions/a -> @/venv"), inVenv},
		"a shim's choice":  {venv(plain, "pyenv/shims/ansible-playbook: #!/bin/bash", "pyenv/versions/a -> @/venv", "pyenv/versions/b/bin/ansible-playbook: "), "more than one"},
		"conda": {[]string{
			"bin/ansible-playbook: #!@/bin/python3.14", "bin/python3.14: ", "core lib/python3.14/site-packages", "lib/python3.1 -> python3.14",
		}, "lib/python3.14/site-packages"},
	} {
		root := lay(t, append(c.files, system...))
		got := outcome(installed.OnPath(root, func(name string) (string, bool) {
			text, set := map[string]string{"PATH": "venv/bin:@/bin:@/pyenv/shims:@/usr/bin", "HOME": "@/home", "PYTHONPATH": "@/extra"}[name]
			return strings.ReplaceAll(text, "@", root.Abs()), set
		}))
		if got != c.want+" 2.20.0" && (strings.HasSuffix(got, "2.20.0") || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestIn(t *testing.T) {
	const site = "venv/lib/python3.12/site-packages"
	root := lay(t, []string{"core " + site, "venv/lib64 -> lib", "core src/lib", "core two/lib/python3.11/site-packages", "core two/lib/python3.12/site-packages"})
	for dir, want := range map[string]string{
		"venv": site + " 2.20.0", site: site + " 2.20.0", site + "/ansible": site + " 2.20.0", "src": "src/lib 2.20.0",
		"two": "two leads to more than one Ansible", "none": "there is no ansible-core in none",
	} {
		if got := outcome(installed.In(root.Join(dir))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}

func TestPython(t *testing.T) {
	const site = "/lib/python3.12/site-packages"
	root := lay(t, []string{
		"core venv" + site, "venv/bin/python: ", "venv/pyvenv.cfg: version = 3.12.1", "venv/bin/ansible-playbook: #!@/venv/bin/python",
		"core bare" + site, "bare/bin/python3.12: ", "core src/lib", "usr/bin/python3: ",
	})
	for _, c := range []struct{ dir, path, want string }{
		{"venv", "usr/bin", "venv/bin/python"},
		{"bare" + site, "usr/bin", "bare/bin/python3.12"},
		{"src", "usr/bin", "usr/bin/python3"},
		{"src", "none", "there is no Python for the ansible-core in src/lib"},
	} {
		t.Setenv("PATH", root.Join(c.path).Abs())
		found, _ := installed.In(root.Join(c.dir))
		if program, problem := found.Python(); problem != nil && problem.Message != c.want || problem == nil && program.String() != c.want {
			t.Errorf("%s: got %v and %v, want %q", c.dir, program.Abs(), problem, c.want)
		}
	}
}
