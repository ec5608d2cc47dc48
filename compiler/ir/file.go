package ir

import "strconv"

// Attributes are a path's permissions and owners. An absent one stays as it
// is, and on a new path follows from the umask and the user.
type Attributes struct {
	// Mode is four octal digits, or symbolic as in "u=rw,g+X".
	Mode Expr
	// Owner and Group are names or numbers.
	Owner, Group Expr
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
	// Name, if set, is the file to write inside Path when that is a directory.
	Name Expr
	// Content is the content, or else From is a path on the node to copy.
	Content, From Expr
	Attributes
	Safeguards
	// Parents, if set, creates missing parent directories with these attributes.
	Parents *Attributes
	// KeepExisting leaves alone a file that is already there.
	KeepExisting bool
	// Follow writes through a symbolic link at Path instead of replacing it.
	Follow bool
}

// Directory makes a directory. Parents that it creates get its attributes too.
type Directory struct {
	Path Expr
	Attributes
	// Recurse gives the attributes to everything below it.
	Recurse bool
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

// Remove deletes a path and everything below it.
type Remove struct {
	Path Expr
}

// Fetch downloads a file.
type Fetch struct {
	URL, Path Expr
	// Checksum is ALGORITHM:HEX. A file that matches it is not downloaded
	// again, and a download that does not match it fails.
	Checksum Expr
	Attributes
}

// Unpack extracts an archive on the node into an existing directory.
type Unpack struct {
	Archive, Into Expr
	// Creates skips the step if this path exists.
	Creates Expr
	Attributes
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
func (r *Remove) Footprint() Footprint { return Footprint{Writes: paths(r.Path)} }

// Footprint implements Action.
func (f *Fetch) Footprint() Footprint { return Footprint{Writes: paths(f.Path)} }

// Footprint implements Action.
func (u *Unpack) Footprint() Footprint {
	return Footprint{Reads: paths(u.Archive, u.Creates), Writes: paths(u.Into)}
}

func (a *Attributes) visit(v *operandVisitor) { v.in(&a.Mode, &a.Owner, &a.Group) }

func (f *File) operands(v *operandVisitor) {
	v.in(&f.Path, &f.Name, &f.Content, &f.From, &f.Validate)
	f.visit(v)
	if f.Parents != nil {
		f.Parents.visit(v)
	}
}

func (d *Directory) operands(v *operandVisitor) {
	v.in(&d.Path)
	d.visit(v)
}

func (l *Link) operands(v *operandVisitor) {
	v.in(&l.Path, &l.Target)
	l.visit(v)
}

func (r *Remove) operands(v *operandVisitor) { v.in(&r.Path) }

func (f *Fetch) operands(v *operandVisitor) {
	v.in(&f.URL, &f.Path, &f.Checksum)
	f.visit(v)
}

func (u *Unpack) operands(v *operandVisitor) {
	v.in(&u.Archive, &u.Into, &u.Creates)
	u.visit(v)
}
