package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/rolec/rolec/internal/base/lists"
)

// Hunk is a run of changed lines, as in a unified diff.
type Hunk struct {
	// Of names the document, such as "content". It is empty for a step's settings.
	Of string `json:"of"`
	// OldLine and NewLine count from 1.
	OldLine int `json:"old_line"`
	NewLine int `json:"new_line"`
	// Lines start with "-", "+", " " or, for a remark, "\".
	Lines []string `json:"lines"`
}

const (
	contextLines = 3
	notShown     = "(not shown)"
)

func hunksBetween(old, new spelling) []*Hunk {
	settings := &Hunk{}
	for _, diff := range lcs.DiffLines(old.settings, new.settings) {
		settings.add("-", old.shown(old.settings[diff.Start:diff.End], new)...)
		settings.add("+", new.shown(new.settings[diff.ReplStart:diff.ReplEnd], old)...)
	}
	eachDocument(old.hidden, new.hidden, func(label, before, after string) {
		if before != "" {
			settings.add("-", label+": "+notShown)
		}
		if after != "" {
			settings.add("+", label+": "+notShown)
		}
	})
	var hunks []*Hunk
	if len(settings.Lines) > 0 {
		hunks = append(hunks, settings)
	}
	eachDocument(old.documents, new.documents, func(label, before, after string) {
		hunks = append(hunks, documentHunks(label, before, after)...)
	})
	return hunks
}

func (h *Hunk) add(mark string, lines ...string) {
	for _, line := range lines {
		h.Lines = append(h.Lines, mark+line)
	}
}

// eachDocument visits the documents that differ. One that a side lacks is empty there.
func eachDocument(old, new []document, visit func(label, before, after string)) {
	joined := func(documents []document, label string) (text string) {
		for _, d := range documents {
			if d.label == label {
				text += d.text
			}
		}
		return text
	}
	var seen []string
	for _, d := range slices.Concat(old, new) {
		if before, after := joined(old, d.label), joined(new, d.label); before != after && !slices.Contains(seen, d.label) {
			seen = append(seen, d.label)
			visit(d.label, before, after)
		}
	}
}

var marks = map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}

func documentHunks(label, before, after string) []*Hunk {
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), contextLines)
	if err != nil {
		panic(err) // The edits were made from this very text.
	}
	// A last line with no line end is worth a remark only where that is a difference.
	remark := before != "" && after != "" && strings.HasSuffix(before, "\n") != strings.HasSuffix(after, "\n")
	hunks := make([]*Hunk, len(unified.Hunks))
	for i, found := range unified.Hunks {
		hunks[i] = &Hunk{Of: label, OldLine: found.FromLine, NewLine: found.ToLine}
		for _, line := range found.Lines {
			text, ended := strings.CutSuffix(line.Content, "\n")
			hunks[i].add(marks[line.Kind], text)
			if !ended && remark {
				hunks[i].add(`\`, " No newline at end of file")
			}
		}
	}
	return hunks
}

// header returns the line that opens a document's hunk.
func (h *Hunk) header() string {
	span := func(start int, marks string) string {
		length := 0
		for _, line := range h.Lines {
			length += strings.Count(marks, line[:1])
		}
		if length == 0 {
			start--
		}
		return fmt.Sprintf("%d,%d", start, length)
	}
	text := "@@ -" + span(h.OldLine, " -") + " +" + span(h.NewLine, " +") + " @@"
	if h.Of != "content" {
		text += " " + h.Of
	}
	return text
}

func isContext(line string) bool { return line[0] == ' ' }

var (
	token = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_.]+|\s+|.`) })
	// address matches what is apt to be each host's own: a number, or an IPv4 address.
	address = regexp.MustCompile(`^[0-9][0-9.]*$`)
)

// essence returns what two hosts' hunks must share to be one change: the
// changed lines, but for the numbers and addresses that stay as they were.
func (h *Hunk) essence() string {
	lead, core, _ := h.parts()
	var before, after []string
	for _, line := range core {
		if line[0] == '-' {
			before = append(before, token().FindAllString(line[1:]+"\n", -1)...)
		} else if !isContext(line) {
			after = append(after, token().FindAllString(line[1:]+"\n", -1)...)
		}
	}
	text, done := h.Of, 0
	if len(lead) > 0 && (len(before) == 0 || len(after) == 0) {
		// Lines that only come or go are known by the first word above them, such as a key or a section.
		word, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(lead[len(lead)-1], "=", " ")), " ")
		text += withoutAddresses(token().FindAllString(word, -1))
	}
	for _, diff := range lcs.DiffLines(before, after) {
		text += fmt.Sprintf("%q%q%q", withoutAddresses(before[done:diff.Start]), before[diff.Start:diff.End], after[diff.ReplStart:diff.ReplEnd])
		done = diff.End
	}
	return text + withoutAddresses(before[done:])
}

func withoutAddresses(tokens []string) string {
	return strings.Join(lists.Map(tokens, func(word string) string { return address.ReplaceAllString(word, "#") }), "")
}

// shareWith drops the context that another host's hunk does not have, and
// reports whether all that is left is the same on both.
func (h *Hunk) shareWith(other *Hunk) bool {
	lead, core, trail := h.parts()
	theirLead, theirCore, theirTrail := other.parts()
	for len(lead) > 0 && (len(lead) > len(theirLead) || !slices.Equal(lead, theirLead[len(theirLead)-len(lead):])) {
		lead, h.OldLine, h.NewLine = lead[1:], h.OldLine+1, h.NewLine+1
	}
	for len(trail) > 0 && (len(trail) > len(theirTrail) || !slices.Equal(trail, theirTrail[:len(trail)])) {
		trail = trail[:len(trail)-1]
	}
	h.Lines = slices.Concat(lead, core, trail)
	return slices.Equal(core, theirCore)
}

// parts splits a hunk at its first and last changed line.
func (h *Hunk) parts() (lead, core, trail []string) {
	start, end := 0, len(h.Lines)
	for start < end && isContext(h.Lines[start]) {
		start++
	}
	for end > start && isContext(h.Lines[end-1]) {
		end--
	}
	return h.Lines[:start], h.Lines[start:end], h.Lines[end:]
}
