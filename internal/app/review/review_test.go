package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func compare(old, new *ir.Program) *Report {
	return compareFleets([]*ir.Program{old}, []*ir.Program{new}, func(p *ir.Program) string { return fmt.Sprintf("%p", p) })
}

func compareFleets(old, new []*ir.Program, bootConfig BootConfig) *Report {
	var names []string
	for _, program := range slices.Concat(new, old) {
		names = lists.AppendNew(names, program.Host.Name)
	}
	version := func(programs []*ir.Program, name string) Version {
		if at := slices.IndexFunc(programs, func(p *ir.Program) bool { return p.Host.Name == name }); at >= 0 {
			return Version{programs[at], programs[at].Deferred(), at}
		}
		return Version{}
	}
	report, _ := Compare(lists.Map(names, func(name string) *Host { return Examine(version(old, name), version(new, name)) }), bootConfig) // The programs are at hand.
	return report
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
	labelled := func(kind ir.Text) *ir.Program {
		return service(&ir.File{Path: ir.Text("/etc/a"), Content: ir.Text("a"), Attributes: ir.Attributes{Label: ir.Label{Type: kind}}})
	}
	write := func(content, mode ir.Expr) *ir.Program {
		return service(&ir.File{Path: ir.Text("/etc/a"), Content: content, Attributes: ir.Attributes{Mode: mode}})
	}
	secret := func(name, fingerprint string) *ir.Program {
		return write(&ir.Secret{Of: ir.String, Name: name, Fingerprint: fingerprint}, nil)
	}
	lines := func(texts ...string) *ir.Program {
		var edits []ir.Step
		for _, text := range texts {
			edits = append(edits, &ir.Edit{Path: ir.Text("/etc/a"), Change: &ir.Line{Text: ir.Text(text)}})
		}
		return service(edits...)
	}
	once := func(argument, creates string) *ir.Program {
		return service(&ir.Run{Argv: ir.Texts("init", argument), Creates: ir.Text(creates)})
	}
	joined := func(fragment ir.Step, how ir.Fragments) *ir.Program {
		return service(fragment, &ir.File{Path: ir.Text("/etc/whole"), From: ir.Text("/parts"), Fragments: &how})
	}
	a, b, plain := irtest.File("/parts/1", "a"), irtest.File("/parts/1", "b"), ir.Fragments{}
	for name, c := range map[string]struct {
		old, new *ir.Program
		want     string
	}{
		"a fragment":              {joined(a, plain), joined(b, plain), "restart"},
		"a fragment less":         {joined(a, plain), joined(&ir.Remove{Path: a.Path}, plain), "may restart"},
		"a delimiter":             {joined(a, plain), joined(a, ir.Fragments{Delimiter: ir.Text("#\n")}), "may restart"},
		"a content":               {write(ir.Text("a"), nil), write(ir.Text("b"), nil), "restart"},
		"a mode":                  {write(ir.Text("a"), ir.Text("0644")), write(ir.Text("a"), ir.Text("0600")), "restart"},
		"a label":                 {labelled("etc_t"), labelled("var_t"), "may restart"},
		"a mode that is stated":   {write(ir.Text("a"), nil), write(ir.Text("a"), ir.Text("0644")), "may restart"},
		"a line less":             {lines("a", "b", "c"), lines("b", "c"), ""},
		"another line":            {lines("a"), lines("b"), "restart"},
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

func TestWhatReadsAlikeCanStillDiffer(t *testing.T) {
	output := func(of int, content func(ir.Expr) ir.Expr) *ir.Program {
		runs := []*ir.Run{irtest.Run("a"), irtest.Run("b")}
		runs[of].Stdout = &ir.Var{Name: "x.stdout", Of: ir.String}
		return irtest.Program(irtest.Task(runs[0]), irtest.Task(runs[1]), irtest.Task(&ir.File{Path: ir.Text("/x"), Content: content(runs[of].Stdout)}))
	}
	twice := func(v ir.Expr) ir.Expr { return ir.Concat(v, v) }
	run := func(name string) []ir.Step { return []ir.Step{irtest.Task(irtest.Run(name))} }
	for name, sides := range map[string][2]*ir.Program{
		"another command's output": {output(0, twice), output(1, twice)},
		"braces for one value":     {output(0, twice), output(0, func(v ir.Expr) ir.Expr { return ir.Concat(v, ir.Text("{{ x.stdout }}")) })},
		"braces for every value":   {output(0, twice), output(0, func(ir.Expr) ir.Expr { return ir.Text("{{ x.stdout }}{{ x.stdout }}") })},
		"a step that leaves a block": {
			irtest.Program(&ir.Try{Steps: append(run("a"), run("b")...), Always: run("tidy")}),
			irtest.Program(run("a")[0], &ir.Try{Steps: run("b"), Always: run("tidy")}),
		},
	} {
		if compare(sides[0], sides[1]).Empty() {
			t.Errorf("%s is no change", name)
		}
	}
}

// fleet returns hosts h0, h1 and so on, each with one file.
func fleet(contents ...string) (programs []*ir.Program) {
	for i, content := range contents {
		programs = append(programs, irtest.Program(irtest.Task(irtest.File("/a", content))))
		programs[i].Host.Name = fmt.Sprint("h", i)
	}
	return programs
}

func TestHostsAreFoldedOnlyWithTheSameChange(t *testing.T) {
	for name, c := range map[string]struct {
		old, new []*ir.Program
		want     string
	}{
		"names and addresses differ": {fleet("zone a\nh0 10.0.0.1 v=1\n", "zone b\nh1 10.0.0.2 v=1\n"), fleet("zone a\nh0 10.0.0.1 v=2\n", "zone b\nh1 10.0.0.2 v=2\n"), "[[h0 h1]]"},
		"a line is added":            {fleet("zone = a\n", "zone = b\n"), fleet("zone = a\nv=1\n", "zone = b\nv=1\n"), "[[h0 h1]]"},
		"another value":              {fleet("v=1\n", "v=1\n"), fleet("v=2\n", "v=3\n"), "[[h0] [h1]]"},
		"another key":                {fleet("a = no\nb = no\n", "a = no\nb = no\n"), fleet("a = yes\nb = no\n", "a = no\nb = yes\n"), "[[h0] [h1]]"},
		"another section":            {fleet("[x]\n[y]\n", "[x]\n[y]\n"), fleet("[x]\nv=1\n[y]\n", "[x]\n[y]\nv=1\n"), "[[h0] [h1]]"},
		"new hosts, and an odd one":  {fleet("h0 good\n"), fleet("h0 good\n", "h1 good\n", "h2 evil\n"), "[[h2]]"},
	} {
		var got [][]string
		for _, change := range compareFleets(c.old, c.new, func(*ir.Program) string { return "" }).Changes {
			got = append(got, change.Hosts)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestANewAnswerIsAChange(t *testing.T) {
	prepared := func(name, stamp string) *ir.Program {
		answer := &ir.NewAnswer{Name: name, Stamp: stamp, Title: "Make key"}
		notifier := irtest.Notifying("restart", nil)
		notifier.Steps = []ir.Step{&ir.Call{ChangedWhen: answer}}
		restart := func(unit ir.Text) *ir.Task { return irtest.Task(&ir.Unit{Name: unit, State: ir.UnitRestarted}) }
		return irtest.Program(notifier, &ir.If{Cond: answer, Then: []ir.Step{restart("db")}}, irtest.Flush(irtest.Handler("restart", restart("app"))))
	}
	if report := compare(prepared("a", "1"), prepared("a", "1")); !report.Empty() {
		t.Errorf("the same answer is a change: %v", report.Changes)
	}
	for name, says := range map[string]string{"a": `the answer of "Make key" has changed`, "b": `the answer of "Make key" is new`} {
		report := compare(prepared("a", "1"), prepared(name, "2"))
		if len(report.Changes) != 1 || !strings.Contains(report.Changes[0].body()[0], says) {
			t.Fatalf("want one change that says %s, got %v", says, report.Changes)
		}
		var got []string
		for _, unit := range report.Units {
			got = append(got, fmt.Sprint(unit.Unit, " ", predicted(string(unit.Action), unit.May), " ", unit.Because))
		}
		const want = `app.service restarts [the answer of "Make key"], db.service restarts [the answer of "Make key"]`
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
