//go:build e2e

package lab

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// The examples' inventories use this subnet, so they run here as they are.
const (
	subnet        = "192.168.122."
	bridgeAddress = subnet + "1"
)

// bridge is a network namespace that holds a lab's switch and its web server,
// and no other interface.
type bridge struct {
	namespace *os.File
	routes    *http.ServeMux
	server    *http.Server
}

func newBridge() (*bridge, error) {
	b := &bridge{routes: http.NewServeMux()}
	b.server = &http.Server{Handler: b.routes}
	var listener net.Listener
	err := elsewhere(func() error { return unix.Unshare(unix.CLONE_NEWNET) }, func() (err error) {
		if b.namespace, err = threadNamespace(); err != nil {
			return err
		}
		if err := ip("link set lo up", "link add br0 up type bridge", "address add "+bridgeAddress+"/24 dev br0"); err != nil {
			return err
		}
		// Else only one DNS query a second is refused, and the others, such as sudo's, wait for ten.
		// It is this namespace's own setting. Where it cannot be written, the tests are only slower.
		_ = os.WriteFile("/proc/sys/net/ipv4/icmp_ratelimit", []byte("0"), 0)
		listener, err = net.Listen("tcp", bridgeAddress+":80")
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("making the bridge: %w", err)
	}
	go b.server.Serve(listener) //nolint:errcheck // It returns when the bridge is closed.
	return b, nil
}

func (b *bridge) close() {
	b.server.Close()
	b.namespace.Close()
}

// do runs work, and the programs that it starts, on the bridge.
func (b *bridge) do(work func() error) error {
	return elsewhere(func() error { return unix.Setns(int(b.namespace.Fd()), unix.CLONE_NEWNET) }, work)
}

// plug gives a process's network namespace an eth0 on the bridge.
func (b *bridge) plug(pid, number int) error {
	// A host keeps its hardware address across boots, for its peers' ARP caches.
	return b.do(func() error {
		return ip(fmt.Sprintf("link add v%d up master br0 type veth peer name eth0 address 02:00:00:00:00:%02x netns %[1]d", pid, number))
	})
}

// unplug removes what plug made. The kernel would too, but maybe so late that a
// rebooted host finds its own addresses taken.
func (b *bridge) unplug(pid int) {
	_ = b.do(func() error { return ip(fmt.Sprintf("link delete v%d", pid)) }) // It may be gone already.
}

// Serve publishes a file or a folder on the bridge as /name, and returns its URL.
func (l *Lab) Serve(name, path string) string {
	l.bridge.routes.Handle("/"+name+"/", http.StripPrefix("/"+name, http.FileServer(http.Dir(path))))
	return l.Handle(name, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
}

// Handle answers requests for /name on the bridge, and returns that URL.
func (l *Lab) Handle(name string, handler http.HandlerFunc) string {
	l.bridge.routes.Handle("/"+name, handler)
	return "http://" + bridgeAddress + "/" + name
}

// elsewhere runs work on a thread that move has put in another network namespace.
func elsewhere(move, work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := threadNamespace()
	if err != nil {
		return err
	}
	defer home.Close()
	if err := move(); err != nil {
		return err
	}
	// The thread comes back instead of ending: a host dies with the thread that started it.
	defer func() {
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(err)
		}
	}()
	return work()
}

func threadNamespace() (*os.File, error) { return os.Open("/proc/thread-self/ns/net") }

func ip(commands ...string) error {
	cmd := exec.Command("ip", "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	_, err := capture(cmd)
	return err
}
