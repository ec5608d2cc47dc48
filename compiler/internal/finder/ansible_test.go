//go:build e2e

package finder_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

var stride = flag.Int("stride", 12, "compare one in so many of the collections' modules")

// These are left out: they are only a manual, or Ansible starts them in another way.
var noModules = strings.Fields("__init__ async_wrapper import_playbook import_role import_tasks include_role include_tasks meta")

func TestPacksWhatAnsibleDoes(t *testing.T) {
	prefix := testkit.Ansible(t)
	s := open(t, t.TempDir(), prefix)
	core, _ := s.Ansible()

	names := []string{"ufw", "mysql_user", "postgresql_db", "acl", "docker_container", "synchronize", "patch"}
	list := func(collection, dir string, stride int) {
		files, err := filepath.Glob(dir + "/*.py")
		if err != nil || len(files) == 0 {
			t.Fatalf("no modules in %s: %v", dir, err)
		}
		for some := range slices.Chunk(files, stride) {
			if name := strings.TrimSuffix(filepath.Base(some[0]), ".py"); !slices.Contains(noModules, name) {
				names = append(names, collection+"."+name)
			}
		}
	}
	list("ansible.builtin", core.Package.Join("modules").Abs(), 1)
	for collection := range strings.FieldsSeq("ansible.posix community.crypto community.docker community.general community.mysql community.postgresql") {
		dir, _, _ := s.Collection(collection)
		list(collection, dir.Join("plugins/modules").Abs(), *stride)
	}

	ask := exec.Command(prefix+"/bin/python3", append([]string{"testdata/packed.py"}, names...)...)
	ask.Env, ask.Stderr = []string{"HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_DEPRECATION_WARNINGS=0"}, os.Stderr
	printed, err := ask.Output()
	testkit.Succeed(t, err)
	var answers map[string]struct {
		Refusal string
		Files   map[string]string
	}
	testkit.Succeed(t, json.Unmarshal(printed, &answers))
	for _, name := range names {
		want, found := answers[name], s.Find(name, nil)
		if found.Module != nil && found.Module.Code == nil {
			if want.Refusal != "" { // rolec stands in for that action plugin.
				continue
			}
			found = s.Original(name)
		}
		if found.Problem != nil || want.Refusal != "" {
			if found.Problem == nil || want.Refusal == "" || !strings.Contains(found.Problem.Message, want.Refusal) {
				t.Errorf("%s: got %v, want the refusal %q", name, found.Problem, want.Refusal)
			}
			continue
		}
		got, licences := map[string]string{}, ""
		for _, file := range found.Module.Code.Files {
			if strings.HasPrefix(file.Path, "licenses/") {
				licences += string(file.Content)
			} else {
				got[file.Path] = fmt.Sprintf("%x", sha256.Sum256(file.Content))
			}
		}
		got["ansible/__init__.py"] = want.Files["ansible/__init__.py"] // Each writes its own.
		got["ansible/module_utils/__init__.py"] = want.Files["ansible/module_utils/__init__.py"]
		if diff := cmp.Diff(want.Files, got); diff != "" {
			t.Errorf("%s (-Ansible +rolec):\n%s", name, diff)
		}
		if code := found.Module.Code; !strings.Contains(licences, "GNU GENERAL PUBLIC LICENSE") || code.MinimumPython != "3.9" {
			t.Errorf("%s lacks the licence, or its Python is %q", name, code.MinimumPython)
		}
	}
	t.Logf("asked about %d names", len(names))
}
