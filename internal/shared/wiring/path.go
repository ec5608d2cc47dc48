package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/unitfile"
)

// Paths follows a program's steps in order, to tell which path each makes. That
// depends on those before it, since a file may be sent to a folder.
type Paths struct{ folders map[string]bool }

// stockFolders are on every machine, and are often named as a file's destination.
var stockFolders = slices.Concat(unitfile.Folders, programFolders, []string{"/etc", "/etc/default", "/etc/sysconfig", "/opt", "/opt/bin", "/tmp"})

// MadeBy returns the file, link or folder that the next step makes, or "" if there is none or it is not known.
func (p *Paths) MadeBy(step ir.Step) string {
	switch step := step.(type) {
	case *ir.File:
		name, _ := ir.Known(step.Name)
		return p.destination(step.Path, name)
	case *ir.Fetch:
		url, _ := ir.Known(step.URL)
		return p.destination(step.Path, path.Base(url))
	case *ir.Edit:
		return cleanPath(step.Path)
	case *ir.Link:
		return cleanPath(step.Path)
	case *ir.Directory:
		if p.folders == nil {
			p.folders = map[string]bool{}
		}
		folder := cleanPath(step.Path)
		p.folders[folder] = true
		return folder
	}
	return ""
}

// destination returns where a file goes that takes the name if dest is a folder.
func (p *Paths) destination(dest ir.Expr, name string) string {
	written, _ := ir.Known(dest)
	clean := cleanPath(dest)
	if clean != "" && (strings.HasSuffix(written, "/") || p.folders[clean] || slices.Contains(stockFolders, clean)) {
		return path.Join(clean, name)
	}
	return clean
}

// cleanPath returns a known path in its shortest form, or "".
func cleanPath(e ir.Expr) string {
	if known, _ := ir.Known(e); known != "" {
		return path.Clean(known)
	}
	return ""
}
