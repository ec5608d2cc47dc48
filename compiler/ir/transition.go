package ir

import "slices"

// Release is the version of a program that a role installs. A running host may go to the
// next minor release, or to another patch of its own, and refuses any other.
type Release struct {
	Name string
	// Version starts with MAJOR.MINOR.
	Version string
	// Installed is a command that prints the host's version, if it has one.
	Installed []string
	// AtMost, if set, is checked only for the play of that number, since an earlier play may raise it.
	AtMost *ReleaseLimit
	Play   int
}

// ReleaseLimit is something else whose minor release a Release may not be ahead of.
type ReleaseLimit struct {
	Name string
	// Command prints its version, if that can be told.
	Command []string
}

// Trust is a CA or a key pair, at one step of a rotation. Keys are given by their public ids.
type Trust struct {
	// Name is as in a Declaration.
	Name   string
	Signer string
	// Trusted starts with Signer.
	Trusted []string
	// First is the key before any rotation. A host on which a script has run and left no
	// record has that one, unless Files are known and it has none of them.
	First string
	Files []string
	// Step is the last that a rotation has taken: 1 trusts both keys, 2 signs with the new, 3 drops the old. It is 0 if there was none.
	Step int
}

// HasRotated reports whether a rotation has ever begun.
func (t Trust) HasRotated() bool { return t.Signer != t.First || len(t.Trusted) > 1 }

// Agrees reports whether hosts at the two steps trust each other.
func (t Trust) Agrees(other Trust) bool {
	return slices.Contains(t.Trusted, other.Signer) && slices.Contains(other.Trusted, t.Signer)
}
