//go:build e2e

package lab

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/internal/app/cli"
)

// asRolec makes the test's own program stand for rolec. Only a whole process can be on the bridge.
const asRolec = "ROLEC_LAB_AS_ROLEC"

func init() {
	if os.Getenv(asRolec) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
}

// Rolec runs rolec on the bridge, where it reaches the lab's server and no other,
// with a cache of the lab's own. An error holds all that it printed.
func (l *Lab) Rolec(args ...string) (out string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(self, args...)
	cmd.Env = []string{asRolec + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(l.dir, "home")}
	err = l.bridge.do(func() (err error) {
		out, err = capture(cmd)
		return err
	})
	return out, err
}

// Mirrors makes the lab's server answer as a registry does, and returns the flags that send rolec fetch to it.
func (k *Kubernetes) Mirrors() []string {
	root := strings.TrimSuffix(k.lab.Handle("v2/{$}", func(http.ResponseWriter, *http.Request) {}), "/v2/{$}")
	return []string{"--mirror=registry.k8s.io=" + root, "--mirror=docker.io=" + root}
}

// Debs returns a folder with the .deb files of some packages, and of the dependencies that a host lacks.
func (l *Lab) Debs(packages ...string) string {
	l.t.Helper()
	return filepath.Join(l.Provide("debs", append([]string{l.Provide("debian", l.Release)}, packages...)...), "archives")
}

// StopServer stops the server of downloads, packages and images for good.
func (l *Lab) StopServer() {
	l.t.Helper()
	l.check(l.bridge.server.Close())
}
