package ir

import "github.com/rolec/rolec/compiler/diag"

// Type is the type of an expression. Where the compiler knows the shape of a
// value, such as a task's result, it makes several variables of plain types.
type Type uint8

// The types of expressions.
const (
	Bool Type = iota
	Int
	String
	List  // of strings
	Float // finite; see OpFloat for a literal
	Data  // a value of any type and depth: none, a scalar, a list, a tuple or a dict
)

func (t Type) String() string {
	return [...]string{"boolean", "integer", "string", "list", "float", "data"}[t]
}

// Expr is a value that the node computes. Evaluating one has no effect, but it
// may fail, and the enclosing call or task then fails. Expressions are
// immutable and may be shared.
type Expr interface {
	Type() Type
	parts() []Expr
}

type (
	// Truth is a literal Bool.
	Truth bool
	// Number is a literal Int.
	Number int64
	// Text is a literal String. As the content of a file it may hold any bytes.
	Text string
)

// Items is a List of String expressions.
type Items []Expr

// Var is a variable on the node, identified by its address. Until a step sets
// it, it is false, 0 or empty.
type Var struct {
	// Name is a suggestion for readers. It need not be unique, or an identifier.
	Name string
	Of   Type
}

// Apply is an operator applied to arguments of the types that it lists.
type Apply struct {
	Op   Op
	Args []Expr
	// Written, if set, is the expression as the playbook has it.
	Written string
}

// Cond is Then or Else, which have one type. Only the chosen one is evaluated.
type Cond struct {
	If, Then, Else Expr
	// Written is as in an Apply.
	Written string
}

// Collect is the list of Yield, for each Index from 0 to Count-1 for which Where
// holds. It is a List if Yield is a String, and Data if that is Data.
type Collect struct {
	Count        Expr
	Index        *Var
	Where, Yield Expr
	// Written is as in an Apply.
	Written string
}

// Scan is the list, as Data, of the values that State takes: Start, and then
// Next for each Index from 0 to Count-1. Those three are Data.
type Scan struct {
	Count        Expr
	Index, State *Var
	Start, Next  Expr
}

// With is Body, in which Name stands for Value. That is evaluated only where Body reads it.
type With struct {
	Name        *Var
	Value, Body Expr
}

// Abort fails when it is evaluated. It stands where Ansible would have raised
// an error, on a path that the node may never take.
type Abort struct {
	Of      Type
	Pos     diag.Pos
	Message string
	// Undefined says that the error is the use of something that is undefined.
	Undefined bool
}

// Type implements Expr.
func (Truth) Type() Type { return Bool }

// Type implements Expr.
func (Number) Type() Type { return Int }

// Type implements Expr.
func (Text) Type() Type { return String }

// Type implements Expr.
func (Items) Type() Type { return List }

// Type implements Expr.
func (v *Var) Type() Type { return v.Of }

// Type implements Expr.
func (a *Apply) Type() Type { return signatures[a.Op].result }

// Type implements Expr.
func (c *Cond) Type() Type { return c.Then.Type() }

// Type implements Expr.
func (c *Collect) Type() Type {
	if c.Yield.Type() == Data {
		return Data
	}
	return List
}

// Type implements Expr.
func (*Scan) Type() Type { return Data }

// Type implements Expr.
func (w *With) Type() Type { return w.Body.Type() }

// Type implements Expr.
func (a *Abort) Type() Type { return a.Of }

func (Truth) parts() []Expr      { return nil }
func (Number) parts() []Expr     { return nil }
func (Text) parts() []Expr       { return nil }
func (i Items) parts() []Expr    { return i }
func (*Var) parts() []Expr       { return nil }
func (a *Apply) parts() []Expr   { return a.Args }
func (c *Cond) parts() []Expr    { return []Expr{c.If, c.Then, c.Else} }
func (c *Collect) parts() []Expr { return []Expr{c.Count, c.Where, c.Yield} }
func (s *Scan) parts() []Expr    { return []Expr{s.Count, s.Start, s.Next} }
func (w *With) parts() []Expr    { return []Expr{w.Value, w.Body} }
func (*Abort) parts() []Expr     { return nil }

// Known returns the text of a literal String.
func Known(e Expr) (string, bool) {
	text, ok := e.(Text)
	return string(text), ok
}

// KnownList returns the items of a List of literals.
func KnownList(e Expr) ([]string, bool) {
	items, ok := e.(Items)
	texts := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		texts[i], ok = Known(items[i])
	}
	return texts, ok
}

// Texts returns a List of literals.
func Texts(texts ...string) Items {
	items := make(Items, len(texts))
	for i, text := range texts {
		items[i] = Text(text)
	}
	return items
}
