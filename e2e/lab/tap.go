//go:build e2e

package lab

import "os/exec"

// Tap adds a port to the bridge, for an emulator that StartOnBridge starts.
func (l *Lab) Tap(name string) {
	l.t.Helper()
	l.check(l.bridge.do(func() error { return ip("tuntap add "+name+" mode tap", "link set "+name+" up master br0") }))
}

// TryOnBridge runs a command that can reach the lab's hosts, and no others. It
// returns the standard output, and an error holds all that was printed.
func (l *Lab) TryOnBridge(cmd *exec.Cmd) (out string, err error) {
	err = l.bridge.do(func() error {
		out, err = capture(cmd)
		return err
	})
	return out, err
}
