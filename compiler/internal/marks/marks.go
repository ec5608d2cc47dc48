// Package marks names the secrets that an evaluation has read.
//
// A secret that is at hand is an ordinary value, so it works wherever any does.
// What is marked is the evaluation that reads it: the variable being rendered,
// the task, and whatever that sets. No filter can drop such a mark, and a branch
// on a secret has it too.
package marks

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// Set is a set of secrets. Sets can be compared with ==, and the zero Set is empty.
type Set struct {
	// names are sorted, a line each, and so are the fingerprints of the withheld ones.
	names, fingerprints string
	// Withheld says that one of them is not at hand.
	Withheld bool
	// InReview says that a review has read one, which its messages may then quote.
	InReview bool
}

// Of returns the mark of a secret that is at hand.
func Of(name string) Set { return Set{names: name} }

// OfWithheld returns the mark of one that is not. Its fingerprint may be empty.
func OfWithheld(name, fingerprint string) Set {
	return Set{names: name, fingerprints: fingerprint, Withheld: true}
}

// Any reports whether the set has a secret.
func (s Set) Any() bool { return s.names != "" }

// Has reports whether it has this one.
func (s Set) Has(name string) bool { return slices.Contains(s.Names(), name) }

// Names lists the secrets, sorted.
func (s Set) Names() []string { return lines(s.names) }

// Fingerprints lists those of the withheld secrets, sorted.
func (s Set) Fingerprints() []string { return lines(s.fingerprints) }

// Secret returns a withheld value that is named after the secrets.
func (s Set) Secret(fingerprint string) value.Data {
	return value.Secret(strings.Join(s.Names(), ", "), fingerprint)
}

// And returns the union of two sets.
func (s Set) And(other Set) Set {
	if !other.Any() || s == other {
		return s
	}
	if !s.Any() {
		return other
	}
	return Set{
		names:        union(s.names, other.names),
		fingerprints: union(s.fingerprints, other.fingerprints),
		Withheld:     s.Withheld || other.Withheld,
		InReview:     s.InReview || other.InReview,
	}
}

func lines(set string) []string {
	if set == "" {
		return nil
	}
	return strings.Split(set, "\n")
}

func union(a, b string) string {
	if a == b || b == "" {
		return a
	}
	return strings.Join(lists.Distinct(append(lines(a), lines(b)...)), "\n")
}
