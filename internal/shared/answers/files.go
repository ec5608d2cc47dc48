package answers

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rolec/rolec/internal/base/filetree"
)

// FileState is a path's type, and for a file a digest of its content. Modes and times are no part
// of it, since a copy to another machine loses them.
type FileState string

// The states that have no digest.
const (
	Absent FileState = ""
	Folder FileState = "folder"
	// Other is a device or the like, or what cannot be read.
	Other FileState = "other"
)

// StateOfContent returns the state of a file.
func StateOfContent(content io.Reader) FileState {
	digest := sha256.New()
	if _, err := io.Copy(digest, content); err != nil {
		return Other
	}
	return FileState(fmt.Sprintf("sha256:%x", digest.Sum(nil)))
}

// StateOnDisk returns the state of a path, or of what it links to.
func StateOnDisk(path string) FileState {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return Absent
	case err == nil && info.IsDir():
		return Folder
	case err != nil || !info.Mode().IsRegular():
		return Other
	}
	file, err := os.Open(path)
	if err != nil {
		return Other
	}
	defer file.Close()
	return StateOfContent(file)
}

// Places are the absolute paths of the folders that lie elsewhere on another machine.
type Places struct {
	// Project holds rolec.lock. Home is the user's, and may be empty.
	Project, Home string
}

// Names returns what records call a path, the likeliest first. Outside the project there are
// several, as nothing tells whether it will move with the project, with the home folder, or not at all.
func (p Places) Names(path string) []string {
	fromProject, _ := filepath.Rel(p.Project, path) // Both are absolute.
	if filetree.Holds(p.Project, path) {
		return []string{"./" + fromProject}
	} else if p.Home != "" && filetree.Holds(p.Home, path) {
		fromHome, _ := filepath.Rel(p.Home, path)
		return []string{"~/" + fromHome, fromProject}
	}
	return []string{path, fromProject}
}
