package review

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/irtest"
)

func compare(old, new *ir.Program) *Report {
	return Compare([]*ir.Program{old}, []*ir.Program{new}, func(p *ir.Program) string { return fmt.Sprintf("%p", p) })
}

// service is a program whose steps notify the restart of a unit.
func service(steps ...ir.Step) *ir.Program {
	last := len(steps) - 1
	var tasks []ir.Step
	for _, step := range steps[:last] {
		tasks = append(tasks, irtest.Task(step))
	}
	restart := irtest.Handler("restart", irtest.Task(&ir.Unit{Name: ir.Text("app"), State: ir.UnitRestarted}))
	return irtest.Program(append(tasks, irtest.Notifying("restart", steps[last]), irtest.Flush(restart))...)
}

func TestRestartsArePredicted(t *testing.T) {
	fetch := func(url, path, checksum string) ir.Step {
		return &ir.Fetch{URL: ir.Text(url), Path: ir.Text(path), Checksum: ir.Text(checksum)}
	}
	install := func(archive, checksum string, creates ir.Expr) *ir.Program {
		return service(fetch("http://a/"+archive, "/cache/"+archive, checksum),
			&ir.Unpack{Archive: ir.Text("/cache/" + archive), Into: ir.Text("/cache/x"), Creates: creates},
			&ir.File{Path: ir.Text("/bin/app"), From: ir.Text("/cache/x/app")})
	}
	write := func(content, mode ir.Expr) *ir.Program {
		return service(&ir.File{Path: ir.Text("/etc/a"), Content: content, Attributes: ir.Attributes{Mode: mode}})
	}
	secret := func(name, fingerprint string) *ir.Program {
		return write(&ir.Secret{Of: ir.String, Name: name, Fingerprint: fingerprint}, nil)
	}
	once := func(argument, creates string) *ir.Program {
		return service(&ir.Run{Argv: ir.Texts("init", argument), Creates: ir.Text(creates)})
	}
	for name, c := range map[string]struct {
		old, new *ir.Program
		want     string
	}{
		"a content":               {write(ir.Text("a"), nil), write(ir.Text("b"), nil), "restart"},
		"a mode":                  {write(ir.Text("a"), nil), write(ir.Text("a"), ir.Text("0600")), "restart"},
		"a mode that is dropped":  {write(ir.Text("a"), ir.Text("0600")), write(ir.Text("a"), nil), ""},
		"a mirror":                {service(fetch("http://a", "/bin/app", "sha256:1")), service(fetch("http://b", "/bin/app", "sha256:1")), ""},
		"a release":               {service(fetch("http://a", "/bin/app", "sha256:1")), service(fetch("http://a", "/bin/app", "sha256:2")), "restart"},
		"a release in an archive": {install("1.tar", "sha256:1", nil), install("2.tar", "sha256:2", nil), "restart"},
		"the same archive":        {install("1.tar", "sha256:1", nil), install("2.tar", "sha256:1", nil), "may restart"},
		"an archive and creates":  {install("1.tar", "sha256:1", ir.Text("/cache/x/app")), install("2.tar", "sha256:2", ir.Text("/cache/x/app")), "missed"},
		"a secret's file":         {secret("secrets/a.key", "1"), secret("secrets/a.key", "2"), "restart"},
		"a vault":                 {secret("password", "1"), secret("password", "2"), "may restart"},
		"a command that has run":  {once("1", "/done"), once("2", "/done"), "missed"},
		"a command with new mark": {once("1", "/done1"), once("2", "/done2"), "may restart"},
	} {
		report := compare(c.old, c.new)
		var got []string
		for _, unit := range report.Units {
			got = append(got, map[bool]string{true: "may "}[unit.May]+string(unit.Action))
		}
		for range report.NotPickedUp {
			got = append(got, "missed")
		}
		if report.Empty() || strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q:\n%s", name, got, c.want, report.Text(false))
		}
	}
}

func TestOnlyAnOrderThatCanMatterIsAChange(t *testing.T) {
	a, b := irtest.File("/etc/a/file", ""), irtest.File("/etc/b", "")
	for name, c := range map[string]struct {
		first, second ir.Step
		matters       bool
	}{
		"two files":             {a, b, false},
		"a file and its folder": {&ir.Directory{Path: ir.Text("/etc/a")}, a, true},
		"a file and a command":  {a, irtest.Run("true"), true},
		"a file and its owner":  {&ir.User{Name: ir.Text("u")}, &ir.File{Path: ir.Text("/a"), Attributes: ir.Attributes{Owner: ir.Text("u")}}, true},
		"a message":             {&ir.Print{Message: ir.Text("hello")}, irtest.Run("true"), false},
		"two writes of a file":  {irtest.File("/a", "1"), irtest.File("/a", "2"), true},
	} {
		first, second := irtest.Task(c.first), irtest.Task(c.second)
		if report := compare(irtest.Program(first, second), irtest.Program(second, first)); report.Empty() == c.matters {
			t.Errorf("%s:\n%s", name, report.Text(false))
		}
	}
}

func TestHostsAreFoldedOnlyWithTheSameChange(t *testing.T) {
	side := func(contents ...string) (programs []*ir.Program) {
		for i, content := range contents {
			programs = append(programs, irtest.Program(irtest.Task(irtest.File("/a", content))))
			programs[i].Host.Name = fmt.Sprint("h", i)
		}
		return programs
	}
	report := Compare(
		side("h0\nip=1 a=1 b=1\n", "h1\nip=2 a=1 b=1\n", "h2\nip=3 a=1 b=1\n", "h3\nip=4 a=1 b=1\n"),
		side("h0\nip=1 a=2 b=1\n", "h1\nip=2 a=2 b=1\n", "h2\nip=3 a=3 b=1\n", "h3\nip=4 a=1 b=2\n"),
		func(*ir.Program) string { return "" })
	var got [][]string
	for _, change := range report.Changes {
		got = append(got, change.Hosts)
	}
	if diff := cmp.Diff([][]string{{"h0", "h1"}, {"h2"}, {"h3"}}, got); diff != "" {
		t.Error(diff)
	}
}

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
	comment := Compare(old, new, func(*ir.Program) string { return "" }).Markdown()
	page := toHTML(t, comment)
	if len(comment) > 65_536 || len(comment) < 40_000 || !utf8.ValidString(comment) {
		t.Errorf("the comment has %d bytes, or is not UTF-8", len(comment))
	}
	if strings.Count(page, "<details>") != strings.Count(page, "</details>") || !strings.Contains(page[strings.LastIndex(page, "</details>"):], "<strong>Not shown") {
		t.Errorf("the comment does not end outside its folds, saying what it left out:\n%s", page[len(page)-300:])
	}
}
