package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Severity says whether a diagnostic stops the build.
type Severity uint8

// An Error always stops the build, a Warning does so under --strict, and a Notice never.
const (
	Error Severity = iota
	Warning
	Notice
)

func (s Severity) String() string { return [...]string{"error", "warning", "notice"}[s] }

// Diagnostic is one problem with the input.
type Diagnostic struct {
	Severity Severity
	// Name is the stable name of a kind of warning, such as "duplicate-key".
	Name string
	// Cause is set for most errors.
	Cause   Cause
	Pos     Pos
	Message string
	// Hint says what to do about it.
	Hint  string
	Notes []Note
	// Hosts lists the hosts that have the problem, if it depends on the host.
	Hosts []string

	// Secrets names those that it may quote. The compiler returns such a
	// diagnostic only as Concealed leaves it.
	Secrets []string
	// Outline is the format that Message was made from, which quotes no input.
	Outline string
	// Public says that it quotes no secret, whatever led to it.
	Public bool
	// Unquoted says that the lines of source that it points at may hold a secret, and are not shown.
	Unquoted bool
	// fixedHint is a hint that nothing was put into.
	fixedHint string
	concealed bool
	// quotes is set by QuotingSource.
	quotes bool
}

// Note points at another place that explains a diagnostic.
type Note struct {
	Pos     Pos
	Message string
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...), Outline: format}
}

// Warnf returns a warning of the named kind at pos.
func Warnf(name string, pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Warning, Name: name, Pos: pos, Message: fmt.Sprintf(format, args...), Outline: format}
}

// Noticef returns something that the user should know, though nothing is wrong.
func Noticef(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Notice, Pos: pos, Message: fmt.Sprintf(format, args...), Outline: format}
}

// WithHint sets the remedy and returns d.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint, d.fixedHint = fmt.Sprintf(format, args...), ""
	if len(args) == 0 {
		d.fixedHint = d.Hint
	}
	return d
}

// WithNote adds a note and returns d.
func (d *Diagnostic) WithNote(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{pos, fmt.Sprintf(format, args...)})
	return d
}

func (d *Diagnostic) Error() string {
	if !d.Pos.IsValid() {
		return d.Message
	}
	return d.Pos.String() + ": " + d.Message
}

// List collects diagnostics. The zero List is empty and ready to use.
type List []*Diagnostic

// Add appends every diagnostic in err, which may be nil or made by
// errors.Join. An error of another type becomes one with no position.
func (l *List) Add(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			l.Add(part)
		}
	} else if d, ok := errors.AsType[*Diagnostic](err); ok {
		*l = append(*l, d)
	} else if err != nil {
		*l = append(*l, &Diagnostic{Message: err.Error()})
	}
}

// Count returns how many diagnostics have the severity.
func (l List) Count(severity Severity) int {
	count := 0
	for _, d := range l {
		if d.Severity == severity {
			count++
		}
	}
	return count
}

// HasErrors reports whether any diagnostic is an error.
func (l List) HasErrors() bool { return l.Count(Error) > 0 }

// Merged returns the list in source order, with each problem once, however
// many hosts or loop items ran into it.
func (l List) Merged() List {
	type problem struct{ pos, message string }
	type occurrence struct {
		problem
		host string
	}
	first := map[problem]*Diagnostic{}
	seen := map[occurrence]bool{}
	var merged List
	for _, d := range l {
		key := problem{d.Pos.String(), d.Message}
		if first[key] == nil {
			clone := *d
			clone.Hosts = nil
			first[key] = &clone
			merged = append(merged, &clone)
		}
		for _, host := range d.Hosts {
			if !seen[occurrence{key, host}] {
				seen[occurrence{key, host}] = true
				first[key].Hosts = append(first[key].Hosts, host)
			}
		}
	}
	slices.SortStableFunc(merged, func(a, b *Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File(), b.Pos.File()),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
		)
	})
	return merged
}
