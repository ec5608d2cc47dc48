// Package gitignore tells which files git ignores, without running git.
package gitignore

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/memo"
)

// Files answers for absolute, clean paths, which need not exist. It reads each
// file once, and is safe for concurrent use. The zero Files is ready.
type Files struct {
	rules        memo.Values[string, []rule]      // by folder
	repositories memo.Values[string, *repository] // by any folder inside
	// The rules of the folder top, and of those below it, are read from revision if that is set.
	top, revision string
}

// AsIn returns Files that judge the work tree at top by the .gitignore files in a copy of another revision.
func AsIn(top, revision string) *Files { return &Files{top: top, revision: revision} }

// Top returns the top folder of the repository that a folder is in, or "".
func (f *Files) Top(dir string) string {
	if r := f.repositoryOf(dir); r != nil {
		return r.top
	}
	return ""
}

// Ignores reports whether a path is untracked, and the rules in the folder from and below it exclude it.
func (f *Files) Ignores(path, from string) bool {
	if path == from || !filetree.Holds(from, path) {
		return false
	}
	var inForce []ruleSet
	for dir := from; dir != path; {
		if r := f.repositoryOf(dir); r != nil && r.top == dir { // Those of a repository around it end here.
			inForce = []ruleSet{{dir, r.excludes()}}
		}
		inForce = append(inForce, ruleSet{dir, f.rulesIn(dir)})
		name, _, _ := strings.Cut(below(dir, path), "/")
		if dir = filepath.Join(dir, name); excludes(inForce, dir, dir != path || isDir(path)) {
			return !f.isTracked(path, filepath.Dir(dir))
		}
	}
	return false
}

// Tracks reports whether a file is in the index of its repository.
func (f *Files) Tracks(path string) bool { return f.isTracked(path, filepath.Dir(path)) }

// isTracked asks the repository of a folder. It lists a submodule in place of the files there.
func (f *Files) isTracked(path, dir string) bool {
	r := f.repositoryOf(dir)
	for ; r != nil && path != r.top; path = filepath.Dir(path) {
		if r.tracked()[below(r.top, path)] {
			return true
		}
	}
	return false
}

func below(dir, path string) string { return strings.TrimPrefix(path[len(dir):], "/") }

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// read returns the text of a regular file. Any other has none.
func read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(path) // Git too passes over one that it cannot read.
	return string(text)
}

func (f *Files) rulesIn(dir string) []rule {
	return f.rules.Get(dir, func() []rule {
		name := filepath.Join(dir, ".gitignore")
		if f.revision != "" && filetree.Holds(f.top, dir) {
			name = filepath.Join(f.revision, below(f.top, name))
		}
		if _, err := os.Readlink(name); err == nil {
			return nil // Git follows no such link.
		}
		return parse(read(name))
	})
}

type repository struct {
	top      string
	excludes func() []rule
	tracked  func() map[string]bool
}

func (f *Files) repositoryOf(dir string) *repository {
	return f.repositories.Get(dir, func() *repository {
		r := openRepository(dir)
		if parent := filepath.Dir(dir); r == nil && parent != dir {
			return f.repositoryOf(parent)
		}
		return r
	})
}

var (
	excludesFile = regexp.MustCompile(`(?im)^\s*excludesfile\s*=\s*"?([^"\r\n]*[^"\s])`)
	sha256Format = regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`)
)

func openRepository(top string) *repository {
	own := filepath.Join(top, ".git")
	if _, err := os.Lstat(own); err != nil {
		return nil
	} else if link, ok := strings.CutPrefix(read(own), "gitdir:"); ok { // A linked work tree, or a submodule.
		own = from(top, link)
	}
	common := from(own, read(filepath.Join(own, "commondir")))
	config := read(filepath.Join(common, "config"))
	return &repository{
		top: top,
		excludes: sync.OnceValue(func() []rule {
			return slices.Concat(parse(read(userExcludes(top, config))), parse(read(filepath.Join(common, "info", "exclude"))))
		}),
		tracked: sync.OnceValue(func() map[string]bool {
			return indexed(read(filepath.Join(own, "index")), sha256Format.MatchString(config))
		}),
	}
}

func from(dir, path string) string {
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// userExcludes returns the file of core.excludesFile.
func userExcludes(top, config string) string {
	home, _ := os.UserHomeDir() // With none, nothing is found there.
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	for _, text := range []string{config, read(filepath.Join(home, ".gitconfig")), read(filepath.Join(dir, "config"))} {
		if match := excludesFile.FindStringSubmatch(text); match != nil {
			if rest, ok := strings.CutPrefix(match[1], "~/"); ok {
				return filepath.Join(home, rest)
			}
			return from(top, match[1])
		}
	}
	return filepath.Join(dir, "ignore")
}

var special = regexp.MustCompile(`[\\*?\[ ]`)

// Add has git ignore a path that is in a repository, and need not exist yet, by a line in the
// .gitignore of the nearest folder that does. It returns that file, if it had to be written.
func Add(path string) (written string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	dir := filepath.Dir(path)
	for _, err = os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	name := below(dir, path)
	dir, err = filepath.EvalSymlinks(dir)
	var files Files
	if top := files.Top(dir); err != nil || top == "" || files.Ignores(filepath.Join(dir, name), top) {
		return "", err
	}
	written = filepath.Join(dir, ".gitignore")
	line, old := "/"+special.ReplaceAllString(name, `\$0`)+"\n", read(written)
	if strings.Contains("\n"+old, "\n"+line) {
		return "", nil // The file is tracked, which no line can help.
	} else if old != "" && !strings.HasSuffix(old, "\n") {
		line = "\n" + line
	}
	file, err := os.OpenFile(written, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(line)
	return written, cmp.Or(err, file.Close())
}
