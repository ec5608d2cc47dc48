package artifacts

import (
	"os"
	"path/filepath"
	"strings"
)

// What both the writer and the readers of a bundle know of it. docs/offline.md has the rest.
const (
	// FormatFile starts with the line Format.
	FormatFile = "FORMAT"
	Format     = formatName + " 1"
	formatName = "rolec-bundle"
	// Folder holds each artifact under its digest.
	Folder = "artifacts"
	// PackagesFolder has the layout of the folder that --packages names, and so can be given to it.
	PackagesFolder = "packages"
)

// BundleFormat returns the format of the unpacked bundle in a folder, or "" if it holds none.
func BundleFormat(dir string) string {
	name := filepath.Join(dir, FormatFile)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<10 {
		return ""
	}
	text, _ := os.ReadFile(name) // One that cannot be read is no bundle's.
	if line, _, _ := strings.Cut(string(text), "\n"); strings.HasPrefix(line, formatName+" ") {
		return line
	}
	return ""
}
