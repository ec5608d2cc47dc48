package diag

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/internal/base/secrecy"
)

var (
	formatVerb = regexp.MustCompile(`%[-+# 0-9.\[\]]*[a-zA-Z%]`)
	letter     = regexp.MustCompile(`[a-z]`)
)

// Concealed returns d without anything that could quote these secrets: it keeps
// the place and the fixed words of the message, and blanks what was put into them.
func (d *Diagnostic) Concealed(secrets ...string) *Diagnostic {
	if len(secrets) == 0 || d.concealed || d.Public && !d.Pos.IsSecret() {
		return d
	}
	concealed := &Diagnostic{Severity: d.Severity, Name: d.Name, Cause: d.Cause, Pos: d.Pos, Hosts: d.Hosts, concealed: true}
	concealed.Unquoted = d.Unquoted || secrecy.HidesSource(secrets)
	concealed.Message = formatVerb.ReplaceAllStringFunc(d.Outline, func(verb string) string {
		if verb == "%%" {
			return "%"
		}
		return "<hidden>"
	})
	if !letter.MatchString(formatVerb.ReplaceAllString(d.Outline, "")) {
		concealed.Message = "this fails for a reason that is hidden"
	}
	if concealed.Message != d.Message {
		concealed.Notes = []Note{{Message: "what could quote a secret is hidden: this depends on " + strings.Join(secrets, ", ")}}
	}
	concealed.Hint = cmp.Or(d.fixedHint, "check the secret's value; with a made-up one that is no secret, the whole message shows")
	return concealed
}

// QuotingSource says that the message repeats a word of its line that could not be read, and returns d.
func (d *Diagnostic) QuotingSource() *Diagnostic {
	d.quotes = true
	return d
}

// Discreet returns d, concealed if it repeats a word of a line that has a secret.
func (d *Diagnostic) Discreet() *Diagnostic {
	if !d.quotes || d.Pos.Line == 0 {
		return d
	} else if line, shown := d.Pos.lineText(); shown && !d.Unquoted && strings.Contains(d.Pos.Source.Text, line) {
		return d
	}
	concealed := d.Concealed("a secret on this line")
	concealed.Unquoted, concealed.Hint = true, cmp.Or(d.fixedHint, "put the whole value in quotes")
	return concealed
}
