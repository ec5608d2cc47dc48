package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/replace"
)

// Write replaces a folder with the files, wholly or not at all. It refuses a
// folder that holds anything and was not made by rolec.
func Write(dir string, files []File) error {
	if err := checkReplaceable(dir); err != nil {
		return err
	}
	if slices.ContainsFunc(files, func(file File) bool { return len(file.Secrets) > 0 }) {
		// As secrets/ does, so that "git add ." commits no key.
		files = append(slices.Clip(files), File{Path: ".gitignore", Mode: 0o644, Content: []byte("*\n")})
	}
	return replace.Folder(dir, func(fresh string) error { return writeAll(fresh, files) })
}

func checkReplaceable(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	var found manifest
	if content, err := os.ReadFile(filepath.Join(dir, manifestName)); err == nil && json.Unmarshal(content, &found) == nil && found.Format == manifestFormat {
		return nil
	}
	return diag.Errorf(diag.Pos{}, "%s exists and is not a folder that rolec made, so rolec will not replace it", dir).
		WithHint("choose another folder with -o, or remove this one")
}

func writeAll(dir string, files []File) error {
	for _, file := range files {
		name := filepath.Join(dir, filepath.FromSlash(file.Path))
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("%s is outside the output folder", file.Path)
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		// O_EXCL, since two hosts can be one folder where names ignore case.
		out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode)
		if err != nil {
			return err
		}
		_, err = out.Write(file.Content)
		if err := errors.Join(err, out.Close()); err != nil {
			return err
		}
	}
	return nil
}
