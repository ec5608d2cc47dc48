package lower

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file implements jinja.Files, for the filters and tests that look at files.

func (s *scope) FileType(name string, followLink bool) (kind fs.FileMode, exists bool, err error) {
	aspect := fmt.Sprint("type ", followLink, " ", name[len(strings.TrimRight(name, "/.")):])
	seen, err := s.seePath(name, aspect, func(project.Path) string {
		if kind, exists := s.typeOf(name, followLink); exists {
			return strconv.Itoa(int(kind))
		}
		return ""
	})
	bits, notThere := strconv.Atoi(seen)
	return fs.FileMode(bits), notThere == nil, err
}

func (s *scope) FileNames(folder string) ([]string, error) {
	seen, err := s.seePath(folder, "names", func(folder project.Path) string {
		children, _ := folder.List() // What cannot be listed has no names, as in Python.
		return strings.Join(lists.Map(children, project.Path.Base), "/")
	})
	return strings.FieldsFunc(seen, func(c rune) bool { return c == '/' }), err
}

func (s *scope) RealPath(name string) (string, error) {
	// The path itself is kept out of the answers, which serve any checkout.
	_, err := s.seePath(name, "link", func(project.Path) string { return "" })
	return s.reach(name).Resolved().Abs(), err
}

func (s *scope) IsOwnFile(name string) bool {
	file := s.reach(name)
	return slices.ContainsFunc(append(s.searchRoots(), s.Root), func(dir project.Path) bool {
		_, within := file.Within(dir)
		return within
	})
}

// seePath is See for a path that is no secret, which need not have been made yet.
func (s *scope) seePath(name, aspect string, see func(project.Path) string) (string, error) {
	file := s.reach(name)
	if _, isSecret := s.secretBehind(file); isSecret && !file.IsOutside() {
		return "", value.Refuse("this looks at %s on the machine that compiles, and that is a secret", name).
			WithHint("use the module stat or find, with delegate_to: localhost")
	}
	seen, withheld := s.See(file, aspect, func() string { return see(file) })
	if err := value.Fault(withheld); err != nil {
		return "", err
	} else if withheld != nil {
		return "", value.NotKnown(withheld, "what is at this path")
	}
	return seen, nil
}

// reach walks a path from the project's folder as the system does, for which ".." leaves the folder that a link leads to.
func (s *scope) reach(name string) project.Path {
	file := s.Root
	if path.IsAbs(name) {
		file = file.Join("/")
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == ".." {
			file = file.Resolved()
		}
		file = file.Join(part)
	}
	return file
}

func (s *scope) typeOf(name string, followLink bool) (kind fs.FileMode, exists bool) {
	file := s.reach(name)
	folder, last := path.Split(name)
	if above, _, climbs := strings.Cut("/"+name, "/../"); name == "" || climbs && !s.Root.Join(strings.TrimPrefix(above, "/")).IsDir() ||
		(last == "" || last == ".") && !s.reach(folder).IsDir() {
		return 0, false
	} else if _, isLink := file.Link(); isLink && !followLink && last == file.Base() {
		return fs.ModeSymlink, true
	}
	return file.Type()
}
