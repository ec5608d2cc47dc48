package boot

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/irtest"
	"github.com/rolec/rolec/internal/plan"
	"github.com/rolec/rolec/internal/platform"
)

type steps = []ir.Step

const (
	unitPath    = "/etc/systemd/system/web.service"
	installable = "[Service]\nExecStart=/bin/web\n[Install]\nWantedBy=multi-user.target\n"
)

var (
	task    = irtest.Task
	runTime = &ir.Var{Name: "value", Of: ir.String}
)

func write(path string) *ir.Task { return task(irtest.File(path, "text")) }

func owned(mode, owner string) (a ir.Attributes) {
	if mode != "" {
		a.Mode = ir.Text(mode)
	}
	if owner != "" {
		a.Owner = ir.Text(owner)
	}
	return a
}

func writeAs(path, mode, owner string) *ir.Task {
	return task(&ir.File{Path: ir.Text(path), Content: ir.Text(""), Attributes: owned(mode, owner)})
}

func copyTo(path, name string) *ir.Task {
	return task(&ir.File{Path: ir.Text(path), Name: ir.Text(name), Content: ir.Text("")})
}

func folder(path, mode, owner string) *ir.Task {
	return task(&ir.Directory{Path: ir.Text(path), Attributes: owned(mode, owner)})
}

func with(t *ir.Task, change func(*ir.Task)) *ir.Task {
	change(t)
	return t
}

func trusted(t *ir.Task) { t.Origin.Role.Preload = true }

func notifies(t *ir.Task) { t.Notify = []ir.HandlerID{{Name: "restart"}} }

func restart(final bool, unit string) *ir.Flush {
	handler := irtest.Handler("restart", with(task(&ir.Unit{Name: ir.Text(unit), State: ir.UnitRestarted}), trusted))
	handler.Final = final
	return irtest.Flush(handler)
}

func start() *ir.Task {
	return task(&ir.Unit{Name: ir.Text("web"), State: ir.UnitStarted, Enabled: ir.On})
}

// outline lists what was preloaded, and ends in "script" if anything is left.
func outline(split preloaded) string {
	var words []string
	for _, group := range split.image.Groups {
		words = append(words, "group:"+group.Name)
	}
	for _, user := range split.image.Users {
		words = append(words, "user:"+user.Name)
	}
	for _, directory := range split.image.Directories {
		words = append(words, directory.Path+"/")
	}
	for _, file := range split.image.Files {
		words = append(words, file.Path)
	}
	for _, link := range split.image.Links {
		words = append(words, link.Path+"@")
	}
	for _, unit := range split.image.Units {
		words = append(words, fmt.Sprintf("%s=%v", unit.Name, unit.Enabled))
	}
	for _, debt := range split.debts {
		words = append(words, "owes:"+debt.Name)
	}
	if split.rest != nil {
		words = append(words, "script")
	}
	return strings.Join(words, " ")
}

func TestPreload(t *testing.T) {
	const same = "as with Ignition"
	run := func() *ir.Task { return task(irtest.Run("true")) }
	unit := func() *ir.Task { return task(irtest.File(unitPath, installable)) }
	file := func(change func(*ir.File)) *ir.Task {
		f := irtest.File("/etc/a", "")
		change(f)
		return task(f)
	}
	group, user := task(&ir.Group{Name: ir.Text("web")}), task(&ir.User{Name: ir.Text("web"), Group: ir.Text("web")})

	for _, test := range []struct {
		name                string
		steps               steps
		ignition, cloudInit string
	}{
		{"only files", steps{write("/etc/a"), write("/usr/local/bin/b")}, "/etc/a /usr/local/bin/b", same},
		{"a command stops it", steps{write("/etc/a"), run(), write("/etc/b")}, "/etc/a script", same},
		{"unless its role promises", steps{with(run(), trusted), write("/etc/b")}, "/etc/b script", same},
		{"a guard stops it", steps{&ir.If{Cond: &ir.Var{}, Then: steps{task(&ir.Fail{})}}, write("/etc/a")}, "script", same},
		{"so does the end of a play", steps{&ir.Leave{}, write("/etc/a")}, "script", same},
		{"and a run-time path", steps{task(&ir.Remove{Path: runTime}), write("/etc/a")}, "script", same},
		{"but only below its known start", steps{task(&ir.File{Path: ir.Concat(ir.Text("/var/lib/x"), runTime)}), write("/var/lib/a"), write("/etc/a")}, "/etc/a script", same},
		{"a path that was looked at", steps{task(&ir.Probe{Of: ir.Text("/etc/a")}), write("/etc/a"), write("/etc/b")}, "/etc/b script", same},
		{"a path that a retry would miss", steps{write("/etc/a"), task(&ir.Remove{Path: ir.Text("/etc/a")})}, "script", same},
		{"a path written twice", steps{write("/etc/a.conf"), write("/etc/a.conf")}, "script", same},
		{"a condition", steps{&ir.If{Cond: &ir.Var{}, Then: steps{write("/etc/a")}}}, "script", same},
		{"a rescue", steps{&ir.Try{Steps: steps{write("/etc/a")}, Rescues: true}}, "script", same},
		{"register", steps{with(write("/etc/a"), func(t *ir.Task) { t.Register = "r" })}, "script", same},
		{"check mode", steps{with(write("/etc/a"), func(t *ir.Task) { t.Check = ir.CheckAlways })}, "script", same},
		{"another user", steps{with(write("/etc/a"), func(t *ir.Task) { t.Steps[0].(*ir.Call).User = ir.Text("web") })}, "script", same},
		{"backup", steps{file(func(f *ir.File) { f.Backup = true })}, "script", same},
		{"validate", steps{file(func(f *ir.File) { f.Validate = ir.Texts("check") })}, "script", same},
		{"force: no", steps{file(func(f *ir.File) { f.KeepExisting = true })}, "script", same},
		{"run-time content", steps{file(func(f *ir.File) { f.Content = runTime })}, "script", same},
		{"odd modes", steps{writeAs("/etc/a", "4755", ""), writeAs("/etc/b", "u=rw", "")}, "script", same},
		{"reserved paths", steps{write("/run/a"), write("/etc/resolv.conf"), write("/etc/sudoers"), write("/usr/bin/a"), write("/var/lib/rolec")}, "script", same},
		{"a mode that the image may have given", steps{folder("/etc/grub.d", "", ""), write("/etc/grub.d/40_custom")}, "script", same},
		{"a parent that may be missing", steps{write("/etc/nginx/a")}, "script", same},
		{"a path that may be a folder", steps{copyTo("/etc/nginx", "a.conf"), copyTo("/etc/cron.d", "cron.d.conf"), copyTo("/etc/cron.daily", "a")}, "script", same},
		{"a path that is a folder", steps{copyTo("/usr/local/bin", "a"), copyTo("/etc/motd", "motd.j2")}, "/usr/local/bin/a /etc/motd", same},
		{"part of a loop", steps{&ir.Task{Steps: append(write("/run/a").Steps, write("/etc/a").Steps...)}}, "/etc/a script", same},

		{"a plain folder", steps{folder("/opt/a/b", "0755", "root"), write("/opt/a/b/c")}, "/opt/a/b/ /opt/a/b/c", "/opt/a/b/c script"},
		{"a private folder", steps{folder("/opt/a", "0700", ""), write("/opt/a/b")}, "/opt/a/ /opt/a/b", "script"},
		{"private parents", steps{folder("/opt/a/b", "0700", ""), write("/opt/a/b/c")}, "script", same},
		{"a folder made twice", steps{folder("/opt/a", "0750", ""), folder("/opt/a", "", "")}, "/opt/a/", "script"},
		{"a folder that changes its mode", steps{folder("/opt/a", "0750", ""), folder("/opt/a", "0700", "")}, "/opt/a/ script", "script"},
		{"a folder that may be a link", steps{folder("/opt", "", ""), write("/opt/a")}, "/opt/a script", same},
		{"a link", steps{write("/etc/a.conf"), task(&ir.Link{Path: ir.Text("/etc/b.conf"), Target: ir.Text("a.conf")})}, "/etc/a.conf /etc/b.conf@", "/etc/a.conf script"},
		{
			"nothing below a link",
			steps{task(&ir.Link{Path: ir.Text("/opt/a.x"), Target: ir.Text("/srv"), Force: true}), folder("/opt/a.x/b", "", "")},
			"/opt/a.x@ script", "script",
		},

		{"an owner made in the same run", steps{group, user, writeAs("/etc/a", "", "web"), write("/etc/b")}, "group:web user:web /etc/a /etc/b", "/etc/b script"},
		{"an owner from elsewhere", steps{writeAs("/etc/a", "", "nginx")}, "script", same},
		{"a group from elsewhere", steps{user}, "script", same},
		{"a user of the image", steps{task(&ir.User{Name: ir.Text("core")})}, "script", same},
		{"a home that is there first", steps{folder("/opt/a", "", ""), task(&ir.User{Name: ir.Text("a"), Home: ir.Text("/opt/a"), CreateHome: true})}, "/opt/a/ script", "script"},

		{"a debt", steps{with(write("/etc/a"), notifies), restart(true, "other")}, "/etc/a owes:restart script", same},
		{
			"debts that would be paid at the wrong flush",
			steps{with(write("/etc/a"), notifies), restart(false, "other"), with(write("/etc/b"), notifies), restart(true, "other")},
			"script", same,
		},
		{"a handler that nothing notifies", steps{write("/etc/a"), restart(true, "other")}, "/etc/a", same},

		{"only starts", steps{with(unit(), notifies), start(), restart(true, "web")}, unitPath + " web.service=true", unitPath + " owes:restart script"},
		{"a start that must wait", steps{unit(), run(), start()}, unitPath + " web.service=false script", unitPath + " script"},
		{"enabled but not started", steps{unit(), task(&ir.Unit{Name: ir.Text("web"), Enabled: ir.On})}, unitPath + " web.service=false script", unitPath + " script"},
		{"a unit that presets might enable", steps{unit()}, "script", unitPath},
		{"a unit of the image", steps{start()}, "script", same},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.cloudInit == same {
				test.cloudInit = test.ignition
			}
			program := irtest.Program(test.steps...)
			before := plan.Text(program)
			for format, want := range map[platform.BootFormat]string{platform.Ignition: test.ignition, platform.CloudInit: test.cloudInit} {
				if got := outline(preload(program, format, NewClaims())); got != want {
					t.Errorf("%s: got %q, want %q", format, got, want)
				}
			}
			if diff := cmp.Diff(before, plan.Text(program)); diff != "" {
				t.Errorf("the program was changed:\n%s", diff)
			}
		})
	}
}

func TestScriptLosesWhatWasPreloaded(t *testing.T) {
	loop := &ir.Task{Steps: append(write("/etc/a").Steps, write("/run/b").Steps...)}
	split := preload(irtest.Program(write("/etc/c"), loop), platform.Ignition, NewClaims())
	if diff := cmp.Diff(irtest.Program(&ir.Task{Steps: write("/run/b").Steps}), split.rest); diff != "" {
		t.Error(diff)
	}
}

func TestClaims(t *testing.T) {
	claims := NewClaims()
	claims.File(irtest.At("snippet.yml", 1), "/opt/link")
	claims.Account("web")
	program := irtest.Program(task(&ir.Group{Name: ir.Text("web")}), folder("/opt/link/a", "", ""), write("/etc/a"))
	if got := outline(preload(program, platform.Ignition, claims)); got != "/etc/a script" {
		t.Errorf("preloaded %q", got)
	}
	claims.File(irtest.At("snippet.yml", 2), "/etc//a")
	claims.File(irtest.At("snippet.yml", 3), "/opt/link")
	want := []string{
		"snippet.yml:3:1: error: snippets write /opt/link twice",
		"snippet.yml:2:1: error: this snippet and a task both set /etc/a",
	}
	if diff := cmp.Diff(want, irtest.Messages(claims.clashes(program))); diff != "" {
		t.Error(diff)
	}
}
