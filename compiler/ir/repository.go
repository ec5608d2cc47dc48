package ir

// AptSource puts a line into apt's one-line sources, or takes it out of them all.
// One that is commented out is brought back.
type AptSource struct {
	// Line is compared and written without its comment. If no file has it, it goes
	// into the file at Path, which then gets Mode.
	Line, Path, Mode Expr
	Absent           bool
	// Refresh, if set, follows a change. If it fails, the change is undone.
	Refresh *PackageIndex
}

// SigningKey makes a package manager trust an OpenPGP key, or stop trusting it.
type SigningKey struct {
	Manager PackageManager
	// The key is at From, which is a URL or a path, or on Keyserver, or Content
	// is its bytes.
	From, Keyserver, Content Expr
	Pin                      Pin
	Transfer
	// ID is the end of its fingerprint, and spares a look at the key.
	ID Expr
	// Fingerprints is a List. A key that has none of them is refused.
	Fingerprints Expr
	// Keyring is the path of a keyring for apt, if not its usual one.
	Keyring Expr
	Absent  bool
}

// KeyFile downloads an OpenPGP key. apt tells the format by the name, so the path
// is Stem and then .asc for text, or else .gpg.
type KeyFile struct {
	URL, Stem Expr
	Pin       Pin
	// Written (String) receives the path.
	Written *Var
}

// Answer sets the answer to one of debconf's questions.
type Answer struct {
	Package, Question, Value Expr
	// Kind is debconf's type of the question.
	Kind string
	// AnyOrder accepts the choices in Value, which commas part, in any order.
	AnyOrder bool
	// Unseen lets the question still be asked.
	Unseen bool
}

// IniSection is a Change that gives a section its whole content. It also tidies
// the other sections and drops comments. A file with no section left is removed.
type IniSection struct {
	// Lines is absent to remove the section.
	Name, Lines Expr
}

// Footprint implements Action.
func (s *AptSource) Footprint() Footprint {
	return Footprint{Writes: paths(Text("/etc/apt/sources.list"), Text("/etc/apt/sources.list.d"), s.Path), Unbounded: s.Refresh != nil}
}

// Footprint implements Action.
func (*SigningKey) Footprint() Footprint { return Footprint{Unbounded: true} }

// Footprint implements Action.
func (k *KeyFile) Footprint() Footprint {
	return Footprint{Writes: paths(Concat(k.Stem, Text(".asc")), Concat(k.Stem, Text(".gpg")))}
}

// Footprint implements Action.
func (*Answer) Footprint() Footprint { return Footprint{Writes: paths(Text("/var/cache/debconf"))} }

func (s *AptSource) operands(v *operandVisitor) { v.in(&s.Line, &s.Path, &s.Mode) }

func (k *SigningKey) operands(v *operandVisitor) {
	v.in(&k.From, &k.Keyserver, &k.Content, &k.ID, &k.Fingerprints, &k.Keyring)
	k.visit(v)
}

func (k *KeyFile) operands(v *operandVisitor) {
	v.in(&k.URL, &k.Stem)
	v.out(&k.Written)
}

func (a *Answer) operands(v *operandVisitor) { v.in(&a.Package, &a.Question, &a.Value) }

func (s *IniSection) visit(v *operandVisitor) { v.in(&s.Name, &s.Lines) }
