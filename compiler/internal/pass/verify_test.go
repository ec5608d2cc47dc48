package pass

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

var name = &ir.Var{Name: "name", Of: ir.String}

func TestReloads(t *testing.T) {
	for i, test := range []struct {
		action ir.Step
		want   bool
	}{
		{irtest.File("/etc/systemd/system/a.service", ""), true},
		{irtest.File("/lib/systemd//system/a.service.d/x.conf", ""), true},
		{irtest.File("/etc/systemd/system.conf", ""), false},
		{irtest.File("/etc", ""), false},
		{&ir.File{Path: ir.Concat(ir.Text("/etc/systemd/system/"), name)}, true},
		{&ir.File{Path: name}, false},
		{&ir.Edit{Path: ir.Text("/usr/lib/systemd/system/a.service"), Change: &ir.Line{}}, true},
		{&ir.Remove{Path: ir.Text("/etc/systemd/system/a.service.d")}, true},
		{&ir.Unpack{Into: ir.Text("/")}, true},
		{&ir.Unpack{Into: ir.Text("/opt")}, false},
		{&ir.Directory{Path: ir.Text("/etc/systemd/system/a.service.d")}, false},
	} {
		task := irtest.Task(test.action)
		if Run(irtest.Program(task)); task.ReloadsSystemd != test.want {
			t.Errorf("case %d: ReloadsSystemd is %v", i, task.ReloadsSystemd)
		}
	}
}

func TestReadOnly(t *testing.T) {
	for i, test := range []struct {
		platform string
		action   ir.Step
		want     string
	}{
		{"flatcar", irtest.File("/usr/local/bin/etcd", ""), "/usr/local/bin/etcd is read-only on flatcar; put programs in /opt/bin"},
		{"flatcar", &ir.Unpack{Into: ir.Text("/usr/local/bin/")}, "/usr/local/bin is read-only on flatcar; put programs in /opt/bin"},
		{"flatcar", &ir.File{Path: ir.Concat(ir.Text("/usr/bin/x"), name)}, "/usr/bin is read-only on flatcar; put programs in /opt/bin"},
		{"flatcar", irtest.File("/lib/systemd/system/a.service", ""), "/lib/systemd/system/a.service is read-only on flatcar; put units in /etc/systemd/system"},
		{"flatcar", &ir.Remove{Path: ir.Text("/usr/bin/etcd")}, ""},
		{"flatcar", &ir.User{Home: ir.Text("/usr/sbin")}, ""},
		{"fcos", &ir.Directory{Path: ir.Text("/data")}, "/data is read-only on fcos; use a path below /etc, /opt or /var"},
		{"fcos", irtest.File("/usr/local/bin/etcd", ""), ""},
		{"fcos", &ir.File{Path: ir.Concat(ir.Text("/usr/"), name)}, ""},
		{"generic", irtest.File("/usr/bin/etcd", ""), ""},
	} {
		program := irtest.Program(irtest.Task(test.action))
		program.Host.Platform = test.platform
		got := ""
		for _, problem := range Run(program) {
			got += problem.Message + "; " + problem.Hint
		}
		if got != test.want {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestUnitSyntax(t *testing.T) {
	program := irtest.Program(irtest.InRole("web", 4, irtest.Task(
		irtest.File("/etc/systemd/system/a.service", "[Service]\nExecStart=/bin/a \\ \n  --flag\n"),
		irtest.File("/etc/systemd/system/a.service.d/x.conf", "[Service\n"),
		irtest.File("/etc/a.service", "anything"),
	)))
	want := []string{
		"web/tasks/main.yml:4:1: warning: systemd will skip line 3 of /etc/systemd/system/a.service: it is not of the form Key=value",
		"web/tasks/main.yml:4:1: error: systemd cannot load /etc/systemd/system/a.service.d/x.conf: line 1 is a broken section header",
	}
	if diff := cmp.Diff(want, irtest.Messages(Run(program))); diff != "" {
		t.Error(diff)
	}
}

func TestRivalWrites(t *testing.T) {
	write := func(role string, line int, path, source, content string) ir.Step {
		file := irtest.File(path, content)
		file.Name = ir.Text(source)
		return irtest.InRole(role, line, irtest.Task(file))
	}
	problems := Run(irtest.Program(
		write("a", 1, "/etc/motd", "a.j2", "one"),
		write("a", 2, "/etc/motd", "a.j2", "two"),
		write("b", 3, "/etc/motd", "b.j2", "two"),
		write("c", 4, "/etc//motd", "c.j2", "three"),
		write("a", 5, "/etc/cron.d", "a", "one"),
		write("b", 6, "/etc/cron.d", "b", "two"),
		write("a", 7, "/opt/", "a", "one"),
		write("b", 8, "/opt/", "b", "two"),
	))
	want := []string{"c/tasks/main.yml:4:1: warning: role b and role c write different contents to /etc/motd"}
	if diff := cmp.Diff(want, irtest.Messages(problems)); diff != "" {
		t.Fatal(diff)
	}
	if rendered := problems[0].Render(); !strings.Contains(rendered, "b/tasks/main.yml:3:1: note") {
		t.Errorf("the other line is not named:\n%s", rendered)
	}
}
