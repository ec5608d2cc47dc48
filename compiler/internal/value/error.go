package value

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
)

// ErrorKind says whether Ansible would have had the error too.
type ErrorKind uint8

const (
	// Unsupported is a limit of rolec. It is a compile error wherever it arises.
	Unsupported ErrorKind = iota
	// Raised is an error that Ansible raises too. On a path that the node may
	// never take, it becomes a failure at run time.
	Raised
	// UndefinedUse is a Raised error that the default filter can catch, when it
	// arises in rendering a variable.
	UndefinedUse
)

// Error is a failure to evaluate. Errors are shared, so its methods copy it.
type Error struct {
	Kind ErrorKind
	diag.Diagnostic
	// suggest makes the hint, if there is none when the error is reported.
	suggest func() string
	// integer is the number that was too large, if that is the error.
	integer *big.Int
	// late says that a value had to be known, and was not.
	late bool
	// declined says that Ansible's own module could do what rolec's cannot.
	declined bool
	// LackedBy is the task whose result lacks a field that Ansible gives, if that is the error.
	LackedBy diag.Pos
	// Unlistable says that a mapping was used whole, and can only be read by key.
	Unlistable bool
	// absent says that the error comes from Absent.
	absent bool
	// wording is how Ansible puts it, where playbooks look for those words.
	wording string
}

// Unwrap lets a diag.List take the error.
func (e *Error) Unwrap() error {
	if e.Hint != "" || e.suggest == nil {
		return &e.Diagnostic
	}
	reported := e.Diagnostic
	reported.Hint = e.suggest()
	return &reported
}

// Suggesting returns u with a costly hint, which is made only if its error is
// reported. Most are merely tested or defaulted.
func (u Undefined) Suggesting(hint func() string) Undefined {
	err := *u.Err
	err.suggest = hint
	return Undefined{&err}
}

// Unset returns the value of a name that a template reads and nothing sets. Its
// error quotes only the template.
func Unset(name string) Undefined {
	missing := Missing("%q is undefined", name)
	missing.Err.Public, missing.Err.wording = true, "'"+name+"' is undefined"
	return missing
}

// Raise returns an error that Ansible raises too.
func Raise(format string, args ...any) *Error { return newError(Raised, format, args) }

// Refuse returns an error for something that rolec cannot do.
func Refuse(format string, args ...any) *Error { return newError(Unsupported, format, args) }

// Missing returns the Undefined that raises the message when it is used.
func Missing(format string, args ...any) Undefined {
	return Undefined{newError(UndefinedUse, format, args)}
}

func newError(kind ErrorKind, format string, args []any) *Error {
	cause := [...]diag.Cause{Unsupported: diag.Unsupported, Raised: diag.Fails, UndefinedUse: diag.Undefined}[kind]
	return &Error{Kind: kind, Diagnostic: *diag.Errorf(diag.Pos{}, format, args...).Because(cause)}
}

// Because returns the error with a cause that says more than its kind does.
func (e Error) Because(cause diag.Cause) *Error {
	e.Cause = cause
	return &e
}

// WithHint returns the error with a remedy.
func (e Error) WithHint(format string, args ...any) *Error {
	e.Diagnostic = *e.Diagnostic.WithHint(format, args...)
	return &e
}

// Worded returns the error with Ansible's words for it.
func (e Error) Worded(format string, args ...any) *Error {
	e.wording = fmt.Sprintf(format, args...)
	return &e
}

// InAnsiblesWords returns the message of a task that fails with the error.
func (e *Error) InAnsiblesWords() string { return cmp.Or(e.wording, e.Message) }

// OrHint returns the error with a remedy, unless it has one.
func (e *Error) OrHint(hint string) *Error {
	if e.Hint != "" || e.suggest != nil {
		return e
	}
	return e.WithHint("%s", hint)
}

// HintUndefined is the remedy for a key or an item that does not exist.
const HintUndefined = `test it with "is defined", or give it a default with | default(...)`

// WithNote returns the error with one more note.
func (e Error) WithNote(pos diag.Pos, format string, args ...any) *Error {
	e.Notes = append(e.Notes[:len(e.Notes):len(e.Notes)], diag.Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
	return &e
}

// At returns err as an Error, placed at pos unless it has a place already. An
// error of another type is Unsupported.
func At(pos diag.Pos, err error) *Error {
	var placed Error
	if e, ok := errors.AsType[*Error](err); ok {
		placed = *e
	} else if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		placed.Diagnostic = *d
	} else {
		placed.Message = err.Error()
	}
	if !placed.Pos.IsValid() {
		placed.Pos = pos
	}
	return &placed
}

// Late returns the error as one for a value that had to be known, and was not.
func (e Error) Late() *Error {
	e.late, e.Cause = true, diag.RunTimeValue
	return &e
}

// Declined returns the error as one that a module of Ansible's would not have had.
func (e Error) Declined() *Error {
	e.declined = true
	return &e
}

// IsDeclined reports whether the error is Declined or Late, or every one of them if it was made by errors.Join.
func IsDeclined(err error) bool {
	return !slices.ContainsFunc(Parts(err), func(part error) bool {
		e, ok := errors.AsType[*Error](part)
		return !ok || !e.declined && !e.late
	})
}

// Parts returns the errors that were joined, at any depth, or else the error alone.
func Parts(err error) (parts []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	for _, part := range joined.Unwrap() {
		parts = append(parts, Parts(part)...)
	}
	return parts
}

// IsNotKnown reports whether the error, or one of those that were joined, is Late.
func IsNotKnown(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), IsNotKnown)
	}
	e, ok := errors.AsType[*Error](err)
	return ok && e.late
}

// IsRaised reports whether Ansible would have had the error too, or every one
// of them if it was made by errors.Join.
func IsRaised(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(part error) bool { return !IsRaised(part) })
	}
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind != Unsupported
}
