package filter

import (
	"io/fs"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// fileTests look at the project's files, as Ansible's look at the controller's.
var fileTests = aliased(table{
	"exists":      fileTest(true, func(fs.FileMode) bool { return true }),
	"file":        fileTest(true, fs.FileMode.IsRegular),
	"directory":   fileTest(true, fs.FileMode.IsDir),
	"link":        fileTest(false, func(kind fs.FileMode) bool { return kind == fs.ModeSymlink }),
	"link_exists": fileTest(false, func(fs.FileMode) bool { return true }),
}, map[string]string{"is_file": "file", "is_dir": "directory", "is_link": "link"})

func fileTest(followLink bool, passes func(fs.FileMode) bool) jinja.Function {
	return jinja.Function{Run: onString(func(c *jinja.Call, name string) (value.Value, error) {
		kind, exists, err := c.Host().FileType(name, followLink)
		return value.Bool(exists && passes(kind)), err
	})}
}
