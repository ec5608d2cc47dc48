package plan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func TestText(t *testing.T) {
	status, address := &ir.Var{Name: "ping.rc", Of: ir.Int}, &ir.Var{Name: "address", Of: ir.String}
	succeeded := ir.OpIntEqual.Of(status, ir.Number(0))
	unit := irtest.InRole("web", 3, irtest.Notifying("restart", &ir.File{
		Path: ir.Text("/etc/systemd/system/web.service"), Name: ir.Text("web.service.j2"),
		Content: ir.Text("[Unit]\n"), Attributes: ir.Attributes{Mode: ir.Text("0644")},
	}))
	unit.ReloadsSystemd = true
	secret := irtest.Task(irtest.Run("login", "hunter2"))
	secret.Sensitive = true
	program := irtest.Program(
		unit,
		&ir.Task{Origin: ir.Origin{Name: "Ping\x1b"}, Register: "ping", IgnoreErrors: true, Steps: []ir.Step{&ir.Call{
			Steps: []ir.Step{&ir.Run{Argv: ir.Items{ir.Text("ping"), address}, Status: status}},
			User:  ir.Text("web"), Env: []ir.EnvVar{{Name: "TOKEN", Value: ir.Text("hunter2")}},
			ChangedWhen: ir.Truth(false), Retry: &ir.Retry{Until: succeeded, Retries: 3, DelaySeconds: 0.5},
		}}},
		&ir.If{Cond: succeeded, Else: []ir.Step{&ir.Leave{}}},
		&ir.Try{Steps: []ir.Step{secret}, Rescues: true, Rescue: []ir.Step{irtest.Task(
			&ir.File{Path: ir.Text("/etc/my app/"), Name: ir.Text("a"), Content: ir.Concat(ir.Text("hunter2"), address)},
			&ir.User{Name: ir.Text("web"), PasswordHash: ir.Text("hunter2"), System: true},
			&ir.Edit{Path: ir.Text("/etc/hosts"), Missing: ir.MissingCreated, Change: &ir.Line{Text: address, Match: &ir.Pattern{Source: ir.Text("^web")}}},
		)}},
		irtest.Flush(irtest.Handler("restart", irtest.Task(&ir.Unit{Name: ir.Text("web"), State: ir.UnitRestarted, Masked: ir.Off}))),
	)
	want := `host node (generic, amd64)

play 1
  - web : task  [web/tasks/main.yml:3]
    write /etc/systemd/system/web.service (content of 7 bytes, mode 0644)
    => reloads systemd
    => notifies restart
  - Ping\x1b
    run [ping {{ address }}] -> ping.rc
      as user "web"
      with $TOKEN set
      never a change
      up to 3 retries, 0.5 s apart, until ping.rc == 0
    errors are ignored
    registers ping
  if ping.rc != 0:
    end the play
  block:
    - task
      (sensitive: arguments are not shown)
  rescue:
    - task
      write "/etc/my app/" (name a, content made on the node from {address})
      user web (password hash hidden, system)
      edit /etc/hosts (change line {text {{ address }}, match {source ^web}}, created if missing)
  handler restart, if notified by:
    <= web : task
    - task
      systemd web (restarted, not masked)
`
	if diff := cmp.Diff(want, Text(program)); diff != "" {
		t.Error(diff)
	}
}

func TestAnAnswerIsACause(t *testing.T) {
	answer := &ir.NewAnswer{Name: "a", Stamp: "1", Title: "Make key"}
	program := irtest.Program(&ir.If{Cond: answer, Then: []ir.Step{irtest.Task(&ir.Unit{Name: ir.Text("web"), State: ir.UnitRestarted})}})
	shown := Text(program) + strings.Join(strings.Fields(string(HostJSON(program).Bytes())), " ")
	for _, want := range []string{
		`if the answer of "Make key" is new:`, `"answers": [ "Make key" ]`,
		`"cause": "answer: Make key", "handler": "", "unit": "web.service", "action": "restart", "may": false`,
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("want %s in:\n%s", want, shown)
		}
	}
}
