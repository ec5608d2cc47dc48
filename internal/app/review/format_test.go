package review

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

const hostile = "<img src=x> [a](http://evil) @team `x` ```\n```` \x1b[2J\r\u202e</details></code> **b** | #1"

func hostileReport() *Report {
	old, new := service(irtest.File("/a", "1")), service(irtest.Run(hostile), &ir.Fetch{URL: ir.Text(hostile), Path: ir.Text("/" + hostile)}, irtest.File("/b"+hostile, hostile))
	old.Host.Name, new.Host.Name, new.Host.Groups = hostile, hostile, []string{hostile}
	new.Plays[0].Steps[0].(*ir.Task).Origin.Pos = irtest.At(hostile, 1)
	return compare(old, new)
}

// toHTML renders a comment as GitHub would, but keeps all HTML in it.
func toHTML(t *testing.T, markdown string) string {
	t.Helper()
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestUsersTextStaysText(t *testing.T) {
	report := hostileReport()
	for _, text := range []string{report.Text(false), report.Markdown()} {
		if !strings.Contains(text, "evil") || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("the text is lost, or has a control character:\n%q", text)
		}
	}
	outsideCode := regexp.MustCompile(`<code[^>]*>[^<]*</code>`).ReplaceAllString(toHTML(t, report.Markdown()), "")
	if found := regexp.MustCompile("evil|@team|<img|<a |`|#1").FindString(outsideCode); found != "" || strings.Count(outsideCode, "</details>") != 1 {
		t.Errorf("%q got out of the code:\n%s", found, outsideCode)
	}
}

func TestColourIsOnlyAroundWholeLines(t *testing.T) {
	report := hostileReport()
	coloured := report.Text(true)
	if bare := regexp.MustCompile(`(?m)^\x1b\[\d+m(.*)\x1b\[0m$`).ReplaceAllString(coloured, "$1"); bare == coloured || bare != report.Text(false) {
		t.Errorf("%q", coloured)
	}
}

func TestALongCommentIsCutCleanly(t *testing.T) {
	var old, new []*ir.Program
	for host := range 60 {
		var steps []ir.Step
		for file := range 3 {
			name := fmt.Sprintf("/%d/%d/%s", host, file, strings.Repeat("é", 700))
			steps = append(steps, irtest.File(name, strings.Repeat(name+"\n", 1+host%15)))
		}
		old, new = append(old, service(irtest.File(fmt.Sprint("/gone", host), ""))), append(new, service(steps...))
		old[host].Host.Name, new[host].Host.Name = fmt.Sprint("h", host), fmt.Sprint("h", host)
	}
	comment := compareFleets(old, new, func(*ir.Program) string { return "" }).Markdown()
	page := toHTML(t, comment)
	if len(comment) > 65_536 || len(comment) < 40_000 || !utf8.ValidString(comment) {
		t.Errorf("the comment has %d bytes, or is not UTF-8", len(comment))
	}
	if strings.Count(page, "<details>") != strings.Count(page, "</details>") || !strings.Contains(page[strings.LastIndex(page, "</details>"):], "<strong>Not shown") {
		t.Errorf("the comment does not end outside its folds, saying what it left out:\n%s", page[len(page)-300:])
	}
}
