package filter

import (
	"io/fs"
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/regex"
)

// These look at the files of the machine that compiles, as Ansible's look at the controller's.

var fileFilters = table{
	"fileglob": {Run: onString(globFiles)},
	"realpath": {Run: onString(func(c *jinja.Call, name string) (value.Value, error) {
		resolved, err := c.Host().RealPath(name)
		return value.String(resolved), err
	})},
}

var fileTests = aliased(table{
	"exists":      fileTest(true, func(fs.FileMode) bool { return true }),
	"file":        fileTest(true, fs.FileMode.IsRegular),
	"directory":   fileTest(true, fs.FileMode.IsDir),
	"link":        fileTest(false, func(kind fs.FileMode) bool { return kind == fs.ModeSymlink }),
	"link_exists": fileTest(false, func(fs.FileMode) bool { return true }),
}, map[string]string{"is_file": "file", "is_dir": "directory", "is_link": "link"})

// fileTest refuses a path outside the project, by which a playbook that connects locally would mean the node's own file.
func fileTest(followLink bool, passes func(fs.FileMode) bool) jinja.Function {
	return jinja.Function{Run: onString(func(c *jinja.Call, name string) (value.Value, error) {
		if !c.Host().IsOwnFile(name) {
			return nil, value.Refuse("this test looks at %s on the machine that compiles, and that is none of the project's own files", name).
				WithHint("use the module stat for the node's files")
		}
		kind, exists, err := c.Host().FileType(name, followLink)
		return value.Bool(exists && passes(kind)), err
	})}
}

// globFiles gives the files that match in order, where Ansible's order is the file system's.
func globFiles(c *jinja.Call, pattern string) (value.Value, error) {
	names, err := expandWildcards(c, pattern)
	if err != nil {
		return nil, err
	}
	files := value.NewList()
	for _, name := range names {
		if kind, exists, err := c.Host().FileType(name, true); err != nil {
			return nil, err
		} else if exists && kind.IsRegular() {
			files.Append(value.String(name))
		}
	}
	return files, nil
}

const wildcards = "*?["

// expandWildcards gives the paths that a pattern stands for, which need not exist.
func expandWildcards(c *jinja.Call, pattern string) (paths []string, err error) {
	if !strings.ContainsAny(pattern, wildcards) {
		return []string{pattern}, nil
	}
	above, last := path.Split(pattern)
	if trimmed := strings.TrimRight(above, "/"); trimmed != "" {
		above = trimmed
	}
	folders, err := expandWildcards(c, above)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		names, err := namesLike(c, folder, last)
		if err != nil {
			return nil, err
		} else if folder != "" && !strings.HasSuffix(folder, "/") {
			folder += "/"
		}
		for _, name := range names {
			paths = append(paths, folder+name)
		}
	}
	return paths, nil
}

func namesLike(c *jinja.Call, folder, pattern string) (matches []string, err error) {
	if !strings.ContainsAny(pattern, wildcards) {
		return []string{pattern}, nil
	}
	like, err := regex.Compile(regex.FromWildcards(pattern), 0)
	if err != nil {
		return nil, err
	}
	names, err := c.Host().FileNames(folder)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if match, err := like.Match(name); err != nil {
			return nil, err
		} else if match != nil && (name[0] != '.' || pattern[0] == '.') {
			matches = append(matches, name)
		}
	}
	return matches, c.Spend(len(names), 0)
}
