package review

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/rolec/rolec/internal/base/wording"
)

const (
	// maxComment is below the 65,536 characters of a comment on GitHub, even counted
	// in bytes, with room for a line or two that a workflow adds.
	maxComment = 64_000
	// maxSummary leaves room for the diffs, and maxChange for more than one of them.
	maxSummary = maxComment / 3
	maxChange  = maxComment / 4
	// maxSpan bounds one piece of users' text, and one line of a diff.
	maxSpan = 1000
)

// Markdown returns the report as a comment for a pull request. Users' text is
// only ever inside code, where it cannot be a link, an image, HTML or a mention.
func (r *Report) Markdown() string {
	var out strings.Builder
	out.WriteString("### " + r.headline() + "\n")
	topics := r.summary()
	for _, topic := range topics {
		fmt.Fprintf(&out, "\n**%s**\n\n", topic.heading)
		room := out.Len() + maxSummary/len(topics)
		for i, phrase := range topic.phrases {
			if out.Len() > room {
				fmt.Fprintf(&out, "- and %d more\n", len(topic.phrases)-i)
				break
			}
			out.WriteString("- " + phrase.spell(code) + "\n")
		}
	}
	const closing = "\n</details>\n"
	omitted := 0
	for _, chapter := range r.chapters() {
		opening := fmt.Sprintf("\n<details><summary>%s on <code>%s</code></summary>\n", wording.Count(len(chapter.changes), "change"), html.EscapeString(span(chapter.hosts)))
		shown := false
		for _, change := range chapter.changes {
			block := opening + change.markdown()
			if out.Len()+len(block)+len(closing) > maxComment {
				omitted++
				continue
			}
			out.WriteString(block)
			opening, shown = "", true
		}
		if shown {
			out.WriteString(closing)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "\n**Not shown, for lack of room: %s.** `rolec diff` prints them all.\n", wording.Count(omitted, "change"))
	}
	return out.String()
}

func (c *Change) markdown() string {
	var body strings.Builder
	lines := c.body()
	for i, line := range lines {
		if body.Len() > maxChange {
			fmt.Fprintf(&body, "\\ Not shown, for lack of room: %s\n", wording.Count(len(lines)-i, "line"))
			break
		}
		body.WriteString(shortened(visible(line)) + "\n")
	}
	text := "\n" + code(c.heading()) + "\n"
	if len(lines) > 0 {
		fence := "``" + delimiter(body.String())
		text += fence + "diff\n" + body.String() + fence + "\n"
	}
	return text
}

func span(text string) string { return shortened(wording.Printable(text)) }

func shortened(line string) string {
	if len(line) <= maxSpan {
		return line
	}
	return strings.ToValidUTF8(line[:maxSpan], "") + "... (cut)"
}

// code is the one way by which users' text enters a line of Markdown.
func code(text string) string {
	text = span(text)
	ticks := delimiter(text)
	if len(ticks) > 1 || strings.TrimSpace(text) != text || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

var backticks = regexp.MustCompile("`+")

// delimiter returns more backticks than the text has in a row.
func delimiter(text string) string {
	longest := 0
	for _, run := range backticks.FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	return strings.Repeat("`", longest+1)
}
