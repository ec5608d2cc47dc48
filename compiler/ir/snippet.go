package ir

import "github.com/rolec/rolec/compiler/diag"

// Snippet is a fragment of a boot format that the user wrote.
type Snippet struct {
	Pos  diag.Pos
	YAML string
	// Origin, if set, leads from YAML back to the user's files.
	Origin SnippetOrigin
	// Secrets is as in a Task.
	Secrets []string
}

// SnippetOrigin is what a snippet was rendered from.
type SnippetOrigin interface {
	// Locate returns where a place in the rendered text was written, or the zero
	// Pos if that cannot be told. verbatim says that it reads the same there.
	Locate(rendered diag.Pos) (written diag.Pos, verbatim bool)
}

// PosAt is Place for a diagnostic that is made later. As that is concealed only
// if it points at a snippet's own Pos, this is all that one with secrets gives.
func (s Snippet) PosAt(line, column int) diag.Pos {
	if len(s.Secrets) > 0 {
		return s.Pos
	}
	return s.Place(line, column, &diag.Diagnostic{}).Pos
}

// Place points d at a line and column of the snippet's YAML, and returns it. It
// goes to the line that the user wrote, or else to the snippet, and shows the
// rendered line unless that is the same or could hold a secret. Line 0 is the whole.
func (s Snippet) Place(line, column int, d *diag.Diagnostic) *diag.Diagnostic {
	d.Pos = s.Pos
	if line == 0 {
		return d
	}
	rendered := diag.Pos{Source: &diag.Source{Name: "<snippet>", Text: s.YAML}, Line: line, Column: max(column, 1)}
	var written diag.Pos
	verbatim := false
	if s.Origin != nil {
		written, verbatim = s.Origin.Locate(rendered)
		if written.IsValid() {
			d.Pos = written
		}
	}
	switch {
	case len(s.Secrets) == 0 && !verbatim:
		return d.WithNote(rendered, "the snippet is rendered so")
	case len(s.Secrets) > 0 && d.Pos != s.Pos:
		return d.WithNote(s.Pos, "in this snippet") // SecretsAt finds its secrets by this.
	}
	return d
}
