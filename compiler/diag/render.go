package diag

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/internal/base/wording"
)

const hostsShown = 3

// Render returns the diagnostic as a person reads it: the message, the source
// line with a caret, the notes and the remedy. It ends with a newline.
func (d *Diagnostic) Render() string {
	var out strings.Builder
	label := d.Severity.String()
	if d.Name != "" {
		label += "[" + d.Name + "]"
	}
	d.writeEntry(&out, d.Pos, label, d.Message)
	for _, note := range d.Notes {
		d.writeEntry(&out, note.Pos, "note", note.Message)
	}
	if len(d.Hosts) > 0 {
		fmt.Fprintf(&out, "  hosts: %s\n", wording.Printable(wording.List(d.Hosts, hostsShown)))
	}
	if d.Hint != "" {
		fmt.Fprintf(&out, "  hint: %s\n", indented(d.Hint))
	}
	return out.String()
}

func (d *Diagnostic) writeEntry(out *strings.Builder, pos Pos, label, message string) {
	if pos.IsValid() {
		out.WriteString(wording.Printable(pos.String()) + ": ")
	}
	fmt.Fprintf(out, "%s: %s\n", label, indented(message))
	if line, ok := pos.lineText(); ok && !d.Unquoted {
		before, after := excerpt(line, pos.Column)
		fmt.Fprintf(out, "%5d | %s%s\n", pos.Line, before, after)
		fmt.Fprintf(out, "      | %s^\n", strings.Repeat(" ", len([]rune(before))))
	}
}

// indented keeps the later lines of a message from passing for messages.
func indented(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = wording.Printable(line)
	}
	return strings.Join(lines, "\n    ")
}
