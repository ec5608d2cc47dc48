package ir

// Probe reads one property of the node into a variable. It changes nothing,
// so one whose variable is never read is dropped.
type Probe struct {
	Property Property
	// Of is the path or name that the property belongs to, if it needs one. For
	// the properties from PathType to PathDigest, and PathBase64, it may be a List of paths, and
	// Into is then the List of their properties, as text.
	Of   Expr
	Into *Var
	// Status is a String, for the properties that have one.
	Status *Var
	// Follow looks at what a symbolic link leads to.
	Follow bool
	// Algorithm is that of PathDigest, such as "sha1".
	Algorithm string
}

// Property is something that a Probe can read.
type Property uint8

// The properties.
const (
	// PathExists is a Bool. It follows symbolic links.
	PathExists Property = iota

	// PathType is "file", "directory", "link", "character", "block", "fifo",
	// "socket" or empty. It fails if a parent is no directory, or is closed.
	// The properties after it are 0 or empty for a path that does not have them.
	PathType
	PathMode        // String: four octal digits
	PathPermissions // Int: the same bits
	PathUID         // Int
	PathGID         // Int
	PathOwner       // String: a name
	PathGroup       // String: a name
	PathSize        // Int
	PathInode       // Int
	PathDevice      // Int
	PathLinks       // Int: the number of hard links
	PathAccessed    // Float: seconds since 1970
	PathModified    // Float
	PathChanged     // Float
	PathDigest      // String: hexadecimal
	PathTarget      // String: what a symbolic link holds
	PathResolved    // String: the path with no symbolic links
	PathReadable    // Bool
	PathWritable    // Bool
	PathExecutable  // Bool
	PathBase64      // String: the content, encoded
	PathMIME        // String: "text/plain; charset=us-ascii", as file(1) has it, or "unknown; charset=unknown"

	// Chance is an Int from 0 up to the Number Of, which is at most MaxChance. It is drawn anew each time.
	Chance
)

// MaxChance is the most outcomes of a Chance.
const MaxChance = 1 << 60

// Footprint implements Action.
func (p *Probe) Footprint() Footprint { return Footprint{Reads: p.reads()} }

func (p *Probe) operands(v *operandVisitor) {
	v.in(&p.Of)
	v.out(&p.Into, &p.Status)
}
