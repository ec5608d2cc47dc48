package module

import "testing"

func TestWhichCommandsReboot(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"reboot", "/sbin/reboot -f", "/bin/sh -c sleep 2 && reboot", "/bin/sh -c reboot", "sleep 1\nsudo -n reboot", "(sleep 3; init 6) &",
			`sleep 2 && shutdown -r now "updates"`, "shutdown now -r", "nohup sh -c 'sleep 5; systemctl --no-wall reboot'",
			"if [ -e /run/reboot-required ]; then /sbin/shutdown --reboot +1; fi", "systemd-run --on-active=10 systemctl reboot",
		},
		false: {
			"rm /run/reboot-required", "echo reboot", "last reboot", "/opt/after-reboot", "reboot-check", "shutdown -h now", "shutdown -c",
			"systemctl restart reboot-agent", "app shutdown -r",
		},
	} {
		for _, line := range lines {
			if reboots.MatchString(line) != want {
				t.Errorf("%q: want %v", line, want)
			}
		}
	}
}
