//go:build e2e

package lab

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	return l.runAsRolec(exec.Command(self, args...), filepath.Join(l.dir, "home"))
}

func (l *Lab) runAsRolec(cmd *exec.Cmd, home string) (out string, err error) {
	cmd.Env = []string{asRolec + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + home}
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

// Archive returns the contents of the .deb files of some packages, and of all that an empty system would install with them.
func (l *Lab) Archive(packages ...string) (debs []string) {
	l.t.Helper()
	names, err := filepath.Glob(l.Provide("archive", append([]string{l.rootFilesystem()}, packages...)...) + "/archives/*.deb")
	l.check(err)
	for _, name := range names {
		debs = append(debs, l.read(name))
	}
	return debs
}

// ImagePackages returns the names that the hosts' own packages have or provide, as a value for rolec_preinstalled_packages.
func (l *Lab) ImagePackages() []string {
	l.t.Helper()
	listed := output(l.t, exec.Command("dpkg-query", "--admindir="+l.rootFilesystem()+"/var/lib/dpkg", "--show", "--showformat=${Package},${Provides},"))
	return strings.FieldsFunc(regexp.MustCompile(`\(.*?\)| `).ReplaceAllString(listed, ""), func(r rune) bool { return r == ',' })
}

// StopServer stops the server of downloads, packages and images for good.
func (l *Lab) StopServer() {
	l.t.Helper()
	l.check(l.bridge.server.Close())
}
