package yaml

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
)

// maxFolderDepth ends a walk through a link that leads back up.
const maxFolderDepth = 16

// FilesUnder lists the files below dir in order of name. It leaves out hidden
// entries, and the files and folders that are not wanted.
func FilesUnder(dir project.Path, wanted func(project.Path) bool) ([]project.Path, error) {
	return appendFiles(nil, dir, wanted, 0)
}

func appendFiles(files []project.Path, dir project.Path, wanted func(project.Path) bool, depth int) ([]project.Path, error) {
	if depth > maxFolderDepth {
		return nil, diag.Errorf(diag.Pos{}, "%s is nested deeper than the limit of %d folders", dir, maxFolderDepth).
			WithHint("look for a link that leads back up")
	}
	entries, err := dir.List()
	for _, entry := range entries {
		switch name := entry.Base(); {
		case err != nil, strings.HasPrefix(name, "."), !wanted(entry):
		case entry.IsDir():
			files, err = appendFiles(files, entry, wanted, depth+1)
		case entry.IsFile():
			files = append(files, entry)
		}
	}
	return files, err
}
