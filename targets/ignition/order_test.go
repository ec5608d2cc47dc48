package ignition

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func TestSnippetsThatCountOnAnotherOrder(t *testing.T) {
	const disk = "storage: {filesystems: [{device: /dev/sdb, format: ext4, "
	for snippet, want := range map[string]string{
		disk + "path: /var/lib}]}":                        "error: /var/lib is not mounted at boot",
		disk + "path: /var/lib, with_mount_unit: true}]}": "",
		disk + "path: /var/lib/etcd}]}":                   "",
		`systemd: {units: [{name: var.mount, contents: "[Mount]\nWhat=/dev/sdb\nWhere=/var"}]}`: "error: the mount at /var would hide",
		"storage: {directories: [{path: /var/lib/rolec, mode: 0777}]}":                          "error: /var/lib/rolec belongs to rolec",
		"storage: {directories: [{path: /var/lib}]}":                                            "",
		"systemd: {units: [{name: app.service, enabled: true}]}":                                "error: this snippet cannot enable app.service",
		"systemd: {units: [{name: docker.service, enabled: true}]}":                             "",
		"storage: {files: [{path: /etc/a, user: {name: app}}]}":                                 "Ignition needs the account app",
		"passwd: {users: [{name: core, groups: [app]}]}":                                        "Ignition needs the account app",
		"passwd: {groups: [{name: app}], users: [{name: core, groups: [app, docker]}]}":         "",
	} {
		_, problems := Config(withSnippets(irtest.Program(
			irtest.Task(&ir.User{Name: ir.Text("app")}), irtest.Task(irtest.File("/etc/systemd/system/app.service", "[Unit]\n"))), snippet))
		got := strings.Join(irtest.Messages(problems), "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", snippet, got, want)
		}
	}
}
