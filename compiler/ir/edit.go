package ir

// Edit changes a part of a text file, and replaces the file atomically if that
// makes a difference. A file that is not UTF-8, or that holds a NUL byte, is a failure.
type Edit struct {
	// Path may be absent only where Change says so.
	Path   Expr
	Change Change
	// Missing says what happens when there is no file.
	Missing Missing
	Link    LinkRule
	Attributes
	Safeguards
	// Summary (String) receives what was done, in Ansible's words, Count (Int)
	// the number of lines removed, and BackupPath (String) the backup's path.
	Summary, Count, BackupPath *Var
	// Before and After (String) receive the file's text, and what the edit makes of it.
	Before, After *Var
}

// Missing is what an Edit does about a file that does not exist.
type Missing uint8

// The values of Edit.Missing.
const (
	MissingFails        Missing = iota
	MissingIgnored              // nothing is done
	MissingCreated              // it is edited as an empty file, and its parents are made
	MissingCreatedAlone         // the same, but its folder must exist
)

// LinkRule is what an Edit does about a symbolic link at its path. The text is
// always read through the link.
type LinkRule uint8

// The values of Edit.Link.
const (
	LinkWrittenThrough LinkRule = iota // but the attributes go to the link
	LinkFollowed
	LinkReplaced
)

// Change is what an Edit does to the text: one of the types in this file or in entry.go.
type Change interface {
	visit(v *operandVisitor)
}

// Place says where new lines go: next to the last line that Near matches, and
// if there is none, at the end of the file.
type Place struct {
	Near   *Pattern
	Before bool
	// Top is the start of the file. Near is then nil.
	Top bool
}

// Line puts a line into a file, or takes lines out. The lines that it is about
// are those that Match matches or that contain Contains, and otherwise those
// equal to Text. A change turns every line end of the file into a newline.
type Line struct {
	Text     Expr
	Match    *Pattern
	Contains Expr
	// Absent removes all such lines. Otherwise the last becomes Text, and if
	// there is none, Text is added at Place.
	Absent bool
	Place  Place
	// First picks the first line instead of the last, for Place too.
	First bool
	// Expand says that Text refers to groups of Match. It is then never added.
	Expand bool
}

// Block keeps text between two marker lines.
type Block struct {
	Begin, End Expr
	// Text is what stands between them. If it is empty, the markers go too.
	Text Expr
	// Place holds for a new block. A multiline pattern there is searched for in
	// the whole file, and its first match counts.
	Place Place
	// BlankBefore and BlankAfter part the block from its neighbours by an empty line.
	BlankBefore, BlankAfter bool
}

// Replacement replaces every match of a pattern. A change turns every line end
// of the file into a newline.
type Replacement struct {
	Pattern Pattern
	// With may refer to groups, as \1 or \g<name>.
	With Expr
	// Within, if set, confines it to the group named Section of its first match.
	Within *Pattern
}

// Section is the name of the group that Replacement.Within must have.
const Section = "subsection"

// Footprint implements Action.
func (e *Edit) Footprint() Footprint {
	unbounded := e.Path == nil || e.Validate != nil || reachesFurther(e.Change)
	return Footprint{Reads: paths(e.Path), Writes: paths(e.Path), Unbounded: unbounded}
}

func (e *Edit) operands(v *operandVisitor) {
	v.in(&e.Path, &e.Validate)
	e.Change.visit(v)
	e.visit(v)
	v.out(&e.Summary, &e.Count, &e.BackupPath, &e.Before, &e.After)
}

func (p *Pattern) visit(v *operandVisitor) {
	if p != nil {
		v.in(&p.Source)
	}
}

func (l *Line) visit(v *operandVisitor) {
	v.in(&l.Text, &l.Contains)
	l.Match.visit(v)
	l.Place.Near.visit(v)
}

func (b *Block) visit(v *operandVisitor) {
	v.in(&b.Begin, &b.End, &b.Text)
	b.Place.Near.visit(v)
}

func (r *Replacement) visit(v *operandVisitor) {
	v.in(&r.With)
	r.Pattern.visit(v)
	r.Within.visit(v)
}
