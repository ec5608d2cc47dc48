package ir

// Find lists what is in directories. A directory's entries, sorted by name,
// come before those of the directories in it.
type Find struct {
	// In is a List of paths. One that is not a directory is passed over.
	In Expr
	// Depth is how many levels to look at, or 0 for all.
	Depth int
	// Type is a value of PathType, or empty for any.
	Type string
	// Names and Except are Lists of shell patterns for the last part of a path.
	Names, Except Expr
	// Hidden includes names that start with a dot. Hidden directories are searched anyway.
	Hidden bool
	// Follow searches the directories that symbolic links lead to.
	Follow bool
	// Size is in bytes, and holds only for regular files. Age is in seconds.
	Size, Age *Bound
	// AgeOf is "atime", "ctime" or "mtime".
	AgeOf string
	// Content, if set, must match a line of a file, or with WholeFile its whole text.
	Content   *Pattern
	WholeFile bool
	// Paths (List) receives what was found, and Examined (Int) the number of entries seen.
	Paths, Examined *Var
}

// Bound admits the numbers from Limit up, or with AtMost from Limit down.
type Bound struct {
	Limit  int64
	AtMost bool
}

// Admits reports whether a number is within the bound.
func (b *Bound) Admits(n int64) bool { return n == b.Limit || n < b.Limit == b.AtMost }

// Footprint implements Action.
func (f *Find) Footprint() Footprint {
	if items, ok := f.In.(Items); ok {
		return Footprint{Reads: items}
	}
	return Footprint{Unbounded: true}
}

func (f *Find) operands(v *operandVisitor) {
	v.in(&f.In, &f.Names, &f.Except)
	v.out(&f.Paths, &f.Examined)
}
