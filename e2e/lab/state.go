//go:build e2e

package lab

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"
)

// State describes a host, to be compared with another's by cmp.Diff. Its keys:
//
//	/PATH         type, mode, owners and content, where these differ from the image's
//	user NAME     group, comment, home and shell
//	group NAME    members
//	unit NAME     whether a service is enabled, and whether it is active
//	package NAME  version and status
//
// Owners are names, since the numbers depend on the order of creation.
type State map[string]string

// incidental matches what no two machines have alike, and the files that State
// describes in other ways.
var incidental = []string{
	"/dev", "/proc", "/run", "/sys", "/tmp", "/var/tmp", "/var/log", "/var/backups",
	"/var/cache/apt", "/var/cache/debconf/*-old", "/var/cache/ldconfig", "/var/cache/private",
	"/var/lib/apt", "/var/lib/dpkg", "/var/lib/private", "/var/lib/rolec", "/var/lib/systemd", "/var/lib/wtmpdb",
	"/etc/machine-id", "/etc/hostname", "/etc/.pwd.lock", "/etc/.updated", "/var/.updated",
	"/etc/passwd*", "/etc/shadow*", "/etc/group*", "/etc/gshadow*", "/etc/sub[ug]id*",
}

// State describes the host as it is now, less the keys that match one of the
// patterns, in the syntax of path.Match. A pattern for a folder covers its tree.
func (h *Host) State(ignore ...string) State {
	h.lab.t.Helper()
	ignore = slices.Concat(ignore, incidental)
	ignored := func(key string) bool {
		return slices.ContainsFunc(ignore, func(pattern string) bool {
			matches, err := path.Match(pattern, key)
			h.lab.check(err)
			return matches
		})
	}

	state := State{}
	for line := range strings.Lines(h.Run(h.labScript("state.sh"))) {
		key, description, _ := strings.Cut(strings.TrimSpace(line), "\t")
		state[key] = description
	}
	maps.DeleteFunc(state, func(key, _ string) bool { return ignored(key) })

	now, err := readTree(fmt.Sprintf("/proc/%d/root", h.init.Process.Pid), ignored)
	h.lab.check(err)
	image, err := readTree(h.image, ignored)
	h.lab.check(err)
	for name := range image.files {
		if now.files[name] == nil {
			state[name] = "removed"
		}
	}
	for name, info := range now.files {
		old := image.files[name]
		if old != nil && isUntouched(old, info) {
			continue
		}
		description, err := now.describe(name)
		h.lab.check(err)
		if old != nil {
			original, err := image.describe(name)
			h.lab.check(err)
			if description == original {
				continue
			}
		}
		state[name] = description
	}
	return state
}

func isUntouched(old, now fs.FileInfo) bool {
	return old.Sys().(*syscall.Stat_t).Ctim == now.Sys().(*syscall.Stat_t).Ctim
}

// tree is a root filesystem.
type tree struct {
	root          string
	files         map[string]fs.FileInfo
	users, groups map[string]string
}

func readTree(root string, ignored func(string) bool) (t tree, err error) {
	t = tree{root: root, files: map[string]fs.FileInfo{}}
	if t.users, err = namesByID(root + "/etc/passwd"); err != nil {
		return t, err
	}
	if t.groups, err = namesByID(root + "/etc/group"); err != nil {
		return t, err
	}
	return t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		name = path.Join("/", name)
		switch {
		case err != nil:
			return err
		case !ignored(name):
			t.files[name], err = entry.Info()
			return err
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

func namesByID(database string) (map[string]string, error) {
	text, err := os.ReadFile(database)
	names := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(line, ":"); len(fields) > 2 {
			names[fields[2]] = fields[0]
		}
	}
	return names, err
}

// maxShown is the size up to which a text file is shown instead of its digest.
const maxShown = 8 << 10

func (t tree) describe(name string) (string, error) {
	info := t.files[name]
	stat := info.Sys().(*syscall.Stat_t)
	heading := fmt.Sprintf("%v %s:%s", info.Mode(), nameOf(t.users, stat.Uid), nameOf(t.groups, stat.Gid))
	switch {
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(t.root + name)
		return heading + " -> " + target, err
	case !info.Mode().IsRegular():
		return heading, nil
	}
	content, err := os.ReadFile(t.root + name)
	if len(content) > maxShown || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return fmt.Sprintf("%s sha256:%x", heading, sha256.Sum256(content)), err
	}
	return heading + "\n" + string(content), err
}

func nameOf(names map[string]string, id uint32) string {
	number := fmt.Sprint(id)
	if name, ok := names[number]; ok {
		return name
	}
	return number
}
