package diag

import (
	"cmp"
	"regexp"
	"strings"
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
	concealed := &Diagnostic{Severity: d.Severity, Name: d.Name, Pos: d.Pos, Hosts: d.Hosts, concealed: true}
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
