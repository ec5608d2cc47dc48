package diag

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/internal/printable"
)

const (
	excerptWidth = 120
	hostsShown   = 3
)

// Render returns the diagnostic as a person reads it: the message, the source
// line with a caret, the notes and the remedy. It ends with a newline.
func (d *Diagnostic) Render() string {
	var out strings.Builder
	label := d.Severity.String()
	if d.Name != "" {
		label += "[" + d.Name + "]"
	}
	writeEntry(&out, d.Pos, label, d.Message)
	for _, note := range d.Notes {
		writeEntry(&out, note.Pos, "note", note.Message)
	}
	if len(d.Hosts) > 0 {
		fmt.Fprintf(&out, "  hosts: %s\n", printable.Line(summarise(d.Hosts)))
	}
	if d.Hint != "" {
		fmt.Fprintf(&out, "  hint: %s\n", indented(d.Hint))
	}
	return out.String()
}

func writeEntry(out *strings.Builder, pos Pos, label, message string) {
	if pos.IsValid() {
		out.WriteString(printable.Line(pos.String()) + ": ")
	}
	fmt.Fprintf(out, "%s: %s\n", label, indented(message))
	if line, ok := pos.lineText(); ok {
		before, after := excerpt(line, pos.Column)
		fmt.Fprintf(out, "%5d | %s%s\n", pos.Line, before, after)
		fmt.Fprintf(out, "      | %s^\n", strings.Repeat(" ", len([]rune(before))))
	}
}

// excerpt splits a line at a column, keeping only what fits around it.
func excerpt(line string, column int) (before, after string) {
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	start := max(0, min(at-excerptWidth/2, len(runes)-excerptWidth))
	end := min(len(runes), start+excerptWidth)
	before, after = printable.Line(string(runes[start:at])), printable.Line(string(runes[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	return before, after
}

// indented keeps the later lines of a message from passing for messages.
func indented(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = printable.Line(line)
	}
	return strings.Join(lines, "\n    ")
}

func summarise(hosts []string) string {
	if len(hosts) <= hostsShown {
		return strings.Join(hosts, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(hosts[:hostsShown], ", "), len(hosts)-hostsShown)
}
