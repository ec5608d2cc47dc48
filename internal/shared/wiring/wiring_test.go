package wiring

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

var (
	task  = irtest.Task
	file  = irtest.File
	start = task(&ir.Unit{Name: ir.Text("app"), State: ir.UnitStarted})
)

func restart(name string) *ir.Unit { return &ir.Unit{Name: ir.Text(name), State: ir.UnitRestarted} }

func unit(text string) *ir.Task {
	return irtest.Notifying("restart", file("/etc/systemd/system/app.service", text))
}

func handlers(more ...*ir.Handler) *ir.Flush {
	return irtest.Flush(append(more, irtest.Handler("restart", task(restart("app"))))...)
}

func TestGaps(t *testing.T) {
	plain := unit("[Service]\nExecStart=/usr/bin/app --config=/etc/app.conf\n")
	config := func(handler string) *ir.Task { return irtest.Notifying(handler, file("/etc/app.conf", "")) }
	registered := task(file("/etc/app.conf", ""))
	changed := &ir.Var{Name: "config.changed", Of: ir.Bool}
	registered.Steps[0].(*ir.Call).Changed = changed
	silent := config("restart")
	silent.Steps[0].(*ir.Call).ChangedWhen = ir.Truth(false)
	ifNew := func(name string, step ir.Step) *ir.If {
		return &ir.If{Cond: &ir.NewAnswer{Name: name}, Then: []ir.Step{task(step)}}
	}
	prepared := config("restart")
	prepared.Steps = []ir.Step{&ir.Call{ChangedWhen: &ir.NewAnswer{Name: "a"}}}
	const gap = "/etc/app.conf is an argument of app.service"

	for name, c := range map[string]struct {
		steps []ir.Step
		want  []string
	}{
		"notified":     {[]ir.Step{plain, config("restart"), start, handlers()}, nil},
		"not notified": {[]ir.Step{plain, task(file("/etc/app.conf", "")), start, handlers()}, []string{gap}},
		"edited":       {[]ir.Step{plain, task(&ir.Edit{Path: ir.Text("/etc/app.conf"), Change: &ir.Line{}}), start, handlers()}, []string{gap}},
		"never a change, so never a notification": {[]ir.Step{plain, silent, start, handlers()}, []string{gap}},
		"another unit is restarted":               {[]ir.Step{plain, config("other"), start, handlers(irtest.Handler("other", task(restart("db"))))}, []string{gap}},
		"only systemd is reloaded":                {[]ir.Step{plain, config("reload"), start, handlers(irtest.Handler("reload", task(irtest.Run("systemctl", "daemon-reload"))))}, []string{gap}},
		"a chain of handlers":                     {[]ir.Step{plain, config("check"), start, handlers(irtest.Handler("check", irtest.Notifying("restart", irtest.Run("true"))))}, nil},
		"systemctl in a shell":                    {[]ir.Step{plain, config("sh"), start, handlers(irtest.Handler("sh", task(irtest.Run("/bin/sh", "-c", "sync && systemctl -q restart 'app'"))))}, nil},
		"the program's own reload":                {[]ir.Step{plain, config("own"), start, handlers(irtest.Handler("own", task(irtest.Run("appctl", "reload"))))}, nil},
		"a condition on a result":                 {[]ir.Step{plain, registered, &ir.If{Cond: changed, Then: []ir.Step{task(restart("app"))}}, handlers()}, nil},
		"a write and a restart for one answer":    {[]ir.Step{plain, ifNew("a", file("/etc/app.conf", "")), ifNew("a", restart("app")), handlers()}, nil},
		"a write for an answer that notifies":     {[]ir.Step{plain, prepared, ifNew("a", file("/etc/app.conf", "")), start, handlers()}, nil},
		"a restart for another answer":            {[]ir.Step{plain, ifNew("a", file("/etc/app.conf", "")), ifNew("b", restart("app")), handlers()}, []string{gap}},
		"a condition on another's result": {
			[]ir.Step{plain, registered, task(file("/usr/bin/app", "")), &ir.If{Cond: changed, Then: []ir.Step{task(restart("app"))}}, handlers()},
			[]string{"/usr/bin/app is its program of app.service"},
		},
		"a restart under an unrelated condition": {[]ir.Step{plain, task(file("/etc/app.conf", "")), &ir.If{Cond: changed, Then: []ir.Step{task(restart("app"))}}, handlers()}, []string{gap}},
		"a stop before it":                       {[]ir.Step{plain, task(&ir.Unit{Name: ir.Text("app"), State: ir.UnitStopped}), task(file("/etc/app.conf", "")), start, handlers()}, nil},
		"a command with a longer name":           {[]ir.Step{plain, config("own"), start, handlers(irtest.Handler("own", task(irtest.Run("apparmor_parser"))))}, []string{gap}},
		"a restart on every run":                 {[]ir.Step{plain, task(file("/etc/app.conf", "")), task(restart("app")), handlers()}, nil},
		"written only once":                      {[]ir.Step{plain, task(&ir.File{Path: ir.Text("/etc/app.conf"), KeepExisting: true}), start, handlers()}, nil},
		"a unit that never runs":                 {[]ir.Step{task(file("/etc/systemd/system/app.service", "[Service]\n"))}, nil},
		"a job that ends":                        {[]ir.Step{unit("[Service]\nType=oneshot\nExecStart=/usr/bin/app\n"), task(file("/usr/bin/app", "")), start, handlers()}, nil},
		"a stop command":                         {[]ir.Step{unit("[Service]\nExecStop=/usr/bin/halt-app\n"), task(file("/usr/bin/halt-app", "")), start, handlers()}, nil},
		"a path in a variable": {
			[]ir.Step{unit("[Service]\nEnvironment=A=1 \"ARGS=-c /etc/app.conf\"\nExecStart=app $ARGS\n"), task(file("/etc/app.conf", "")), start, handlers()}, []string{gap},
		},
		"a drop-in replaces the command": {
			[]ir.Step{plain, irtest.Notifying("restart", file("/etc/systemd/system/app.service.d/a.conf", "[Service]\nExecStart=\nExecStart=app\n")),
				task(file("/etc/app.conf", "")), task(&ir.Fetch{URL: ir.Text("http://a/app"), Path: ir.Text("/usr/local/bin")}), start, handlers()},
			[]string{"/usr/local/bin/app is its program of app.service"},
		},
		"a link on the way to the program": {
			[]ir.Step{unit("[Service]\nExecStart=/opt/now/app\n"), task(&ir.Link{Path: ir.Text("/opt/now"), Target: ir.Text("v2")}), task(&ir.Unpack{Into: ir.Text("/opt/v2")}), start, handlers()},
			[]string{"/opt/now is its program of app.service", "/opt/v2/app is its program of app.service"},
		},
		"a link below itself": {
			[]ir.Step{unit("[Service]\nExecStart=/opt/a/app\n"), irtest.Notifying("restart", &ir.Link{Path: ir.Text("/opt/a"), Target: ir.Text("a/b")}), start, handlers()}, nil,
		},
		"a template's instances": {
			[]ir.Step{task(file("/etc/systemd/system/app@.service", "[Service]\n")), task(&ir.Unit{Name: ir.Text("app@1"), Enabled: ir.On})},
			[]string{"/etc/systemd/system/app@.service is its unit file of app@1.service"},
		},
		"a unit that is a part of the restarted one": {
			[]ir.Step{irtest.Notifying("restart", file("/etc/systemd/system/aide.service", "[Unit]\nPartOf=app.service\n")), task(&ir.Unit{Name: ir.Text("aide"), Enabled: ir.On}), handlers()}, nil,
		},
	} {
		var got []string
		for _, gap := range Of(irtest.Program(c.steps...)).Gaps() {
			got = append(got, fmt.Sprintf("%s is %s of %s", gap.Read.Path, gap.Read.As, gap.Read.Unit))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestOrphans(t *testing.T) {
	notify, install := irtest.Notifying("restart", file("/etc/app.conf", "")), task(&ir.Package{})
	for name, c := range map[string]struct {
		steps         []ir.Step
		packagesStart bool
		want          int
	}{
		"started":                      {steps: []ir.Step{notify, start, handlers()}},
		"not started":                  {steps: []ir.Step{notify, handlers()}, want: 1},
		"never notified":               {steps: []ir.Step{handlers()}},
		"enabled by a command":         {steps: []ir.Step{notify, task(irtest.Run("systemctl", "enable", "--now", "app.service")), handlers()}},
		"started by its socket":        {steps: []ir.Step{notify, task(file("/etc/systemd/system/app.socket", "[Socket]\n")), handlers()}},
		"started by its package":       {steps: []ir.Step{install, notify, handlers()}, packagesStart: true},
		"left stopped by its package":  {steps: []ir.Step{install, notify, handlers()}, want: 1},
		"written by a role, not a deb": {steps: []ir.Step{install, unit("[Service]\n"), handlers()}, packagesStart: true, want: 1},
		"a part of the system":         {steps: []ir.Step{task(restart("sshd")), task(restart("systemd-journald"))}},
	} {
		if got := Of(irtest.Program(c.steps...)).Orphans(c.packagesStart); len(got) != c.want {
			t.Errorf("%s: got %d, want %d", name, len(got), c.want)
		}
	}
}
