// Package boot splits a program between a boot format and a script.
//
// A format writes files, folders, links and accounts before anything runs. The
// preload pass hands it every step that gives the same end state when it is
// moved to the very beginning. What remains becomes a script, which one unit
// runs until it has succeeded. The result is an [Image], which each format only
// has to spell.
package boot

// Image is what a boot format must put on a new machine. Accounts come first,
// then folders, files and links. A missing parent is made for root, mode 0755.
type Image struct {
	Groups      []Group
	Users       []User
	Directories []Directory
	Files       []File
	Links       []Link
	// Units says which of the units in Files start at boot.
	Units []Unit
	// Commands are run in order once the rest is in place, by a format that is
	// too late to enable units. Each is an argument list.
	Commands [][]string
	// IsPrivate says that no other user may see the boot script, even for a moment.
	IsPrivate bool
}

// Entry is a path and its owners. An owner is a name or a number; an empty one
// is root on a new path, and stays as it is on a folder that exists.
type Entry struct {
	Path, Owner, Group string
}

// Directory is a folder. With no Mode, a new one gets 0755.
type Directory struct {
	Entry
	Mode *int
}

// File is a regular file, which replaces whatever is at its path.
type File struct {
	Entry
	Mode    int
	Content string
}

// Link is a symbolic link, which replaces whatever is at its path.
type Link struct {
	Path, Target string
}

// Unit says whether systemd's first boot enables a unit.
type Unit struct {
	Name    string
	Enabled bool
}

// Group is a group. With no GID, the system picks one.
type Group struct {
	Name   string
	GID    *int
	System bool
}

// User is a user. An empty field takes the system's default.
type User struct {
	Name                                      string
	UID                                       *int
	Group, Comment, Home, Shell, PasswordHash string
	Groups                                    []string
	System, CreateHome                        bool
}

// The modes of new paths under the script's umask.
const (
	FileMode   = 0o644
	folderMode = 0o755
)

// BelongsToRoot reports whether a new path gets root's user and group.
func (e Entry) BelongsToRoot() bool { return isRoot(e.Owner) && isRoot(e.Group) }
