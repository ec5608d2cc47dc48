package galaxy

import (
	"crypto"
	"crypto/sha256"
	"fmt"

	"github.com/rolec/rolec/compiler/internal/project"
)

// digestOf covers what the repository has at a path. It is empty if that is nothing.
// A link counts both as it is written and by what it leads to.
func digestOf(source project.Path) string {
	var listing []byte
	seen := map[project.Path]bool{}
	var add func(name string, at project.Path)
	add = func(name string, at project.Path) {
		if target, isLink := at.Link(); isLink && !at.IsInIndex() {
			return
		} else if isLink {
			listing = fmt.Appendf(listing, "%q link %q\n", name, target)
		}
		if at.IsFile() && !at.IsPrivate() {
			digest, _ := at.Digest(crypto.SHA256) // One that cannot be read counts by its name.
			listing = fmt.Appendf(listing, "%q %s\n", name, digest)
		} else if at.IsDir() && !seen[at.Resolved()] {
			seen[at.Resolved()] = true
			children, _ := at.List() // What cannot be listed has none.
			for _, child := range children {
				add(name+"/"+child.Base(), child)
			}
		}
	}
	if add("", source); listing == nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(listing))
}
