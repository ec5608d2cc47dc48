package ir

import (
	"path"
	"strconv"
	"strings"
)

// Attributes are a path's permissions, owners and label. An absent one stays as
// it is, and on a new path follows from the umask, the user and the policy.
type Attributes struct {
	// Mode is four octal digits, or symbolic as in "u=rw,g+X".
	Mode Expr
	// Owner and Group are names or numbers.
	Owner, Group Expr
	Label        Label
}

// Label is the parts of a path's SELinux context. It is ignored where SELinux is
// off. A part that is "_default" is the one that the policy has for the action's path.
type Label struct {
	User, Role, Type, Level Expr
}

// Bits returns the mode as a number, if it is known and not symbolic.
func (a Attributes) Bits() (uint32, bool) {
	text, _ := Known(a.Mode)
	bits, err := strconv.ParseUint(text, 8, 12)
	return uint32(bits), err == nil
}

// Safeguards apply when the content of a file is replaced.
type Safeguards struct {
	// Validate is a command, as a List, that must accept the new content
	// first. In its words, %s stands for the path of a file that holds it.
	Validate Expr
	// Backup keeps the old content beside the file.
	Backup bool
}

// File gives a regular file its whole content, atomically.
type File struct {
	Path Expr
	// Name, if set, is the file to write inside Path when that is a directory
	// or ends in a slash.
	Name Expr
	// Content is the content, or else From is a path on the node to copy. A
	// directory there is merged into Path: just its content, if From ends in a slash.
	Content, From Expr
	// Stocked says that From is in the stock, and is copied as a path of the controller would be.
	// Each file of a folder is then a File, below Path and Name, and new folders get FolderMode.
	Stocked    bool
	FolderMode Expr
	// Fragments, if set, makes the content of the files in From instead. Of the
	// other fields, only Path, the attributes, the safeguards and their outputs then count.
	Fragments *Fragments
	// FollowInside copies what the links in such a directory lead to, and not the links.
	FollowInside bool
	// SHA1, if set, is the digest that the content must have.
	SHA1 Expr
	Attributes
	// ModeOfSource takes the mode from From.
	ModeOfSource bool
	Safeguards
	// Parents, if set, creates missing parent directories with these attributes.
	Parents *Attributes
	// KeepExisting leaves alone a file that is already there.
	KeepExisting bool
	// Follow writes through a symbolic link at Path instead of replacing it.
	Follow bool
	// Written and BackupPath (String) receive the paths of the file and of its backup.
	Written, BackupPath *Var
	// Replaced (Bool) is set if the content had to be written.
	Replaced *Var
	// These receive the status (Int) and the output (String) of Validate, if that fails.
	ValidatorStatus, ValidatorStdout, ValidatorStderr *Var
}

// KnownPath returns Path, with Name's last element if Path ends in a slash. It is empty if only the node knows that.
func (f *File) KnownPath() string {
	known, _ := Known(f.Path)
	if !strings.HasSuffix(known, "/") {
		return known
	} else if name, _ := Known(f.Name); name != "" {
		return known + path.Base(name)
	}
	return ""
}

// Fragments joins the regular files in a directory, and those that links there lead to, in
// the order of their names. Each but the last gets a line end if it lacks one. A link
// at the File's Path stays if it leads to that content.
type Fragments struct {
	// Names, if set, must be found in a file's name.
	Names      *Pattern
	SkipHidden bool
	// Delimiter, if set, stands between each two.
	Delimiter Expr
	// SHA1 and MD5 (String) receive the digests of the content.
	SHA1, MD5 *Var
	// Validated (Bool) is set if Validate has accepted a new content, which it is asked
	// in check mode too. The File's outputs then have what it printed.
	Validated *Var
}

// Directory makes a directory. Parents that it creates get its attributes too.
type Directory struct {
	Path Expr
	Attributes
	// Recurse gives the attributes to everything below it.
	Recurse bool
	// NoFollow makes a symbolic link at Path a failure, and keeps Recurse from
	// going where links lead.
	NoFollow bool
}

// Link makes Path a link to Target.
type Link struct {
	Path, Target Expr
	Hard         bool
	// Force replaces a file at Path, and allows a Target that does not exist.
	Force bool
	Attributes
	// Follow gives the attributes to Target instead of to the link.
	Follow bool
}

// Touch sets the attributes and times of a path, which must exist.
type Touch struct {
	Path Expr
	Attributes
	// Create makes an empty file if there is nothing.
	Create bool
	// FileOnly makes a directory or a link a failure.
	FileOnly bool
	// Follow acts on what a symbolic link at Path leads to.
	Follow bool
	// Modified and Accessed are "now", or a local time as YYYYMMDDhhmm.ss.
	Modified, Accessed Expr
}

// Remove deletes a path and everything below it.
type Remove struct {
	Path Expr
}

// Temporary makes a private file or directory with a new name.
type Temporary struct {
	// In is the system's folder for temporary files, if it is absent.
	In, Prefix, Suffix Expr
	Directory          bool
	// Path (String) receives its path.
	Path *Var
}

// Footprint implements Action.
func (f *File) Footprint() Footprint {
	return Footprint{Reads: paths(f.From), Writes: paths(f.Path), Unbounded: f.Validate != nil}
}

// Footprint implements Action.
func (d *Directory) Footprint() Footprint { return Footprint{Writes: paths(d.Path)} }

// Footprint implements Action.
func (l *Link) Footprint() Footprint { return Footprint{Reads: paths(l.Target), Writes: paths(l.Path)} }

// Footprint implements Action.
func (t *Touch) Footprint() Footprint { return Footprint{Writes: paths(t.Path)} }

// Footprint implements Action.
func (r *Remove) Footprint() Footprint { return Footprint{Writes: paths(r.Path)} }

// Footprint implements Action.
func (t *Temporary) Footprint() Footprint { return Footprint{Writes: paths(t.In)} }

func (a *Attributes) visit(v *operandVisitor) {
	v.in(&a.Mode, &a.Owner, &a.Group, &a.Label.User, &a.Label.Role, &a.Label.Type, &a.Label.Level)
}

func (f *File) operands(v *operandVisitor) {
	v.in(&f.Path, &f.Name, &f.Content, &f.From, &f.SHA1, &f.Validate, &f.FolderMode)
	f.visit(v)
	if f.Parents != nil {
		f.Parents.visit(v)
	}
	if fragments := f.Fragments; fragments != nil {
		fragments.Names.visit(v)
		v.in(&fragments.Delimiter)
		v.out(&fragments.SHA1, &fragments.MD5, &fragments.Validated)
	}
	v.out(&f.Written, &f.BackupPath, &f.Replaced, &f.ValidatorStatus, &f.ValidatorStdout, &f.ValidatorStderr)
}

func (d *Directory) operands(v *operandVisitor) {
	v.in(&d.Path)
	d.visit(v)
}

func (l *Link) operands(v *operandVisitor) {
	v.in(&l.Path, &l.Target)
	l.visit(v)
}

func (t *Touch) operands(v *operandVisitor) {
	v.in(&t.Path, &t.Modified, &t.Accessed)
	t.visit(v)
}

func (r *Remove) operands(v *operandVisitor) { v.in(&r.Path) }

func (t *Temporary) operands(v *operandVisitor) {
	v.in(&t.In, &t.Prefix, &t.Suffix)
	v.out(&t.Path)
}
