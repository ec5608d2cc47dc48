package gitignore

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

func newRepository(t *testing.T, flags ...string) (top string, git func(args ...string) string) {
	testkit.Need(t, "git")
	top, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Succeed(t, err)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	testkit.Write(t, home+"/.config/git/ignore", "*.mine\n")
	git = func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", top}, args...)...).Output()
		testkit.Succeed(t, err)
		return string(out)
	}
	git(append([]string{"init", "-q"}, flags...)...)
	return top, git
}

func TestIgnoresAsGitDoes(t *testing.T) {
	names := strings.Split("a.key,keep.key,forced.key,forced2.key,sub/b.key,top,sub/top,build/x,build/keep.key,sub/build,doc/a/b/c.tmp,doc/c.tmp,"+
		"all/x/y,file1,filex,notx,noty,#hash,two words,sub/own,own,local,a.mine,sub/deep/é.txt,a*b,axb,plain", ",")
	for version, format := range map[string]string{"2": "sha1", "3": "sha256", "4": "sha1"} {
		top, git := newRepository(t, "--object-format="+format)
		testkit.Write(t, top+"/.gitignore", "# a comment\n*.key\n!keep.key\n/top\nbuild/\ndoc/**/*.tmp\nall/**\nfile[0-9]\nnot[!x]\n\\#hash\ntwo words  \r\na\\*b\n[\n")
		testkit.Write(t, top+"/sub/.gitignore", "!b.key\n/own\n**/é.*\n")
		testkit.Write(t, top+"/.git/info/exclude", "local\n")
		for _, name := range names {
			testkit.Write(t, filepath.Join(top, name), "")
		}
		git("add", "-f", "forced.key", "forced2.key", "plain")
		if version != "2" {
			git("add", "-N", "filex") // Its entry has extended flags.
		}
		git("update-index", "--index-version", version)
		ignored := strings.Split(git("ls-files", "-z", "--others", "--ignored", "--exclude-standard"), "\x00")
		var files Files
		for _, name := range names {
			if got := files.Ignores(filepath.Join(top, name), top); got != slices.Contains(ignored, name) {
				t.Errorf("index %s: %s is ignored: %t", version, name, got)
			}
		}
	}
}

func TestAdd(t *testing.T) {
	top, git := newRepository(t)
	testkit.Write(t, top+"/.gitignore", "old")
	for _, name := range []string{"a [1].tar", "a [1].tar", "new/b.secrets"} {
		_, err := Add(filepath.Join(top, name))
		testkit.Succeed(t, err)
		testkit.Write(t, filepath.Join(top, name), "")
	}
	testkit.Write(t, top+"/old", "")
	if got := git("status", "--porcelain"); got != "?? .gitignore\n" || strings.Count(read(top+"/.gitignore"), "\n") != 3 {
		t.Errorf("git sees:\n%s.gitignore is:\n%s", got, read(top+"/.gitignore"))
	}
}
