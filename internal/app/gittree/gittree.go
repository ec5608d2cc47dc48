// Package gittree copies a revision out of a git repository. It only reads
// objects, so it touches neither the work tree nor the index, runs no hook or
// filter, and fetches nothing. "git archive" would obey the revision's own
// .gitattributes, which can hide a file from it.
package gittree

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
)

// Repository is a work tree.
type Repository struct {
	// Top is its top folder, and Prefix leads from there to the folder that it was found from.
	Top, Prefix string
}

// Find returns the repository that a folder is in.
func Find(dir string) (Repository, error) {
	out, err := git(dir, "rev-parse", "--show-toplevel", "--show-prefix")
	if errors.Is(err, exec.ErrNotFound) {
		return Repository{}, diag.Errorf(diag.Pos{}, "git is not installed").WithHint("install it, or compare two folders: rolec diff OLD_DIR NEW_DIR")
	} else if err != nil {
		return Repository{}, diag.Errorf(diag.Pos{}, "git finds no repository for the project: %s", err).WithHint("compare two folders instead: rolec diff OLD_DIR NEW_DIR")
	}
	top, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	return Repository{top, prefix}, nil
}

// Tree returns git's name for the files of a revision.
func (r Repository) Tree(revision string) (string, error) {
	tree, err := git(r.Top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", r.missing(revision)
	}
	return strings.TrimSpace(tree), nil
}

// Export writes the files of a revision into an empty folder.
func (r Repository) Export(revision, dir string) error {
	tree, err := r.Tree(revision)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := export(r.Top, tree, root, ""); err != nil {
		return diag.Errorf(diag.Pos{}, "the base %s cannot be read: %s", revision, err).
			WithHint("in a partial clone, check it out once so that git fetches its files, or clone without --filter")
	}
	return nil
}

func (r Repository) missing(revision string) error {
	if shallow, _ := git(r.Top, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return diag.Errorf(diag.Pos{}, "the base %s is not in this shallow clone", revision).
			WithHint("fetch it with: git fetch --unshallow; in GitHub Actions, give actions/checkout a larger fetch-depth, or 0")
	}
	return diag.Errorf(diag.Pos{}, "the base %s is not a revision of this repository", revision).
		WithHint("check its name; a branch that is only on a remote needs git fetch, and is then called origin/NAME")
}

// entry is a line of "git ls-tree".
type entry struct{ mode, object, name string }

// The modes of entries that are not plain files.
const (
	executable = "100755"
	symlink    = "120000"
	submodule  = "160000"
)

func export(repository, tree string, root *os.Root, prefix string) error {
	listing, err := git(repository, "ls-tree", "-r", "-z", "--full-tree", tree)
	if err != nil {
		return err
	}
	var files []entry
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 {
			continue // The tree is empty.
		}
		found := entry{fields[0], fields[2], path.Join(prefix, name)}
		if found.mode != submodule {
			files = append(files, found)
		} else if inner := filepath.Join(repository, name); has(inner, found.object) {
			if err := export(inner, found.object, root, found.name); err != nil {
				return err
			}
		}
	}
	return copyObjects(repository, files, root)
}

func has(repository, object string) bool {
	_, err := git(repository, "cat-file", "-e", object)
	return err == nil
}

func copyObjects(repository string, files []entry, root *os.Root) error {
	var wanted strings.Builder
	for _, file := range files {
		wanted.WriteString(file.object + "\n")
	}
	cmd := command(repository, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(wanted.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	objects := bufio.NewReader(pipe)
	for i := 0; i < len(files) && err == nil; i++ {
		err = copyObject(objects, files[i], root)
	}
	if err != nil {
		pipe.Close() // So that git, which is not read to its end, stops.
		_ = cmd.Wait()
		return err
	}
	return cmd.Wait()
}

func copyObject(objects *bufio.Reader, file entry, root *os.Root) error {
	header, _ := objects.ReadString('\n')
	var size int64
	if _, err := fmt.Sscanf(header, file.object+" blob %d", &size); err != nil {
		return fmt.Errorf("git does not have the content of %s", file.name)
	}
	if err := root.MkdirAll(path.Dir(file.name), 0o755); err != nil {
		return err
	}
	if err := write(io.LimitReader(objects, size), file, root); err != nil {
		return err
	}
	_, err := objects.ReadByte() // A line end follows each object.
	return err
}

func write(content io.Reader, file entry, root *os.Root) error {
	mode := os.FileMode(0o644)
	switch file.mode {
	case symlink:
		target, err := io.ReadAll(content)
		return errors.Join(err, root.Symlink(string(target), file.name))
	case executable:
		mode = 0o755
	}
	out, err := root.OpenFile(file.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "protocol.allow=never"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// git returns what a command prints, or an error with the first line of its complaint.
func git(dir string, args ...string) (string, error) {
	out, err := command(dir, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := bytes.Cut(failure.Stderr, []byte("\n"))
		return "", errors.New(strings.TrimPrefix(string(complaint), "fatal: "))
	}
	return string(out), err
}
