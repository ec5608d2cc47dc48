package shell

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// tools has what each stand-in prints when it is asked a question. It logs any other call.
var tools = map[string]struct{ question, answer string }{
	"getenforce":  {"", "Enforcing"},
	"getsebool":   {"*", "ftp --> off"},
	"setsebool":   {"never", ""},
	"timedatectl": {"show", "Timezone=UTC\nLocalRTC=no"},
	"semanage": {"*' -l '*", `http_port_t                    tcp      80, 443, 8000-8010
ssh_port_t                     tcp      22
ftp                            (off  ,   on)  Allow ftp
/srv/a\.b(/.*)?                                    all files          staff_u:object_r:var_t:s0:c1
/var/run = /run`},
	// As on Red Hat's systems. The lab has Debian's.
	"update-alternatives": {"--display*", `java - status is manual.
 link currently points to /bin/sh
/bin/sh - family jre priority 7
 slave keytool: /opt/keytool
 slave rmid: (null)
Current 'best' version is /bin/sh.`},
}

func TestSettingsChangeOnlyWhatDiffers(t *testing.T) {
	type text = ir.Text
	const target = text(`/srv/a\.b(/.*)?`)
	cases := []struct {
		setting ir.Setting
		calls   string
	}{
		{&ir.Clock{Zone: text("UTC"), Local: ir.On}, "set-local-rtc yes\n"},
		{&ir.SELinuxPorts{Ports: ir.Texts("80", "8000-8010", "8005", "22"), Protocol: text("tcp"), Type: text("http_port_t")},
			"port -a -t http_port_t -p tcp -- 8005\nport -m -t http_port_t -p tcp -- 22\n"},
		{&ir.SELinuxPorts{Ports: ir.Texts("80", "22"), Protocol: text("tcp"), Type: text("http_port_t"), Absent: true}, "port -d -p tcp -- 80\n"},
		{&ir.SELinuxBoolean{Name: text("ftp"), On: true}, "-- ftp on\n"},
		{&ir.SELinuxBoolean{Name: text("ftp"), On: true, Persistent: true}, ""},
		{&ir.SELinuxBoolean{Name: text("ftp"), Persistent: true}, "-P -- ftp off\n"},
		{&ir.SELinuxContext{Target: target, Kind: text("a"), Type: text("var_t")}, ""},
		{&ir.SELinuxContext{Target: target, Kind: text("a"), Type: text("etc_t")}, "fcontext -m -f a -t etc_t -s staff_u -r s0:c1 -- " + string(target) + "\n"},
		{&ir.SELinuxContext{Target: target, Kind: text("d"), Type: text("var_t")}, "fcontext -a -f d -t var_t -s system_u -r s0 -- " + string(target) + "\n"},
		{&ir.SELinuxContext{Target: text("/var/run"), Kind: text("a"), Absent: true}, "fcontext -d -e /run -- /var/run\n"},
		{&ir.Alternative{Name: text("java"), Path: text("/bin/sh"), Followers: ir.Texts("/l", "keytool", "/opt/keytool"), Selected: true}, ""},
		{&ir.Alternative{Name: text("java"), Path: text("/bin/sh"), Link: text("/j"), Followers: ir.Texts("/l", "keytool", "/k"), Automatic: true},
			"--install /j java /bin/sh 7 --slave /l keytool /k\n--auto java\n"},
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		for name, tool := range tools {
			n.write(name+".answer", tool.answer+"\n")
			n.standIn(name, `case $*. in `+tool.question+`.) cat ~/`+name+`.answer ;; *) printf '%s\n' "$*" >>~/calls ;; esac`)
		}
		var tasks []ir.Step
		var want string
		for _, c := range cases {
			tasks, want = append(tasks, task(&ir.Configure{Setting: c.setting})), want+c.calls
		}
		// Check mode must add no call to those of the real run.
		n.run(program(tasks...), "--check").want("ok=12 changed=9 failed=0")
		n.apply(tasks...).want("ok=12 changed=9 failed=0")
		n.boot(tasks...).want("ok=12 changed=9 failed=0")
		if got := n.read("calls"); got != want+want {
			t.Errorf("got:\n%swant, twice:\n%s", got, want)
		}

		n.write("getenforce.answer", "Disabled\n")
		n.apply(tasks[1]).want("ok=0 changed=0 failed=1").says("SELinux is disabled")
		n.apply(task(&ir.Configure{Setting: &ir.Clock{Zone: text("No/Where")}})).want("ok=0 changed=0 failed=1").says("is not available")
	})
}
