//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// fetchingProject downloads and unpacks a release on the controller, and copies it to the node.
type fetchingProject struct {
	// folder has the project, and releases what the lab's server has as {{ releases }}.
	folder, releases string
	// unit runs the program. survey must print all of wants once it does.
	unit, survey string
	wants        []string
}

func TestDownloadsOnTheController(t *testing.T) {
	t.Parallel()
	releases := t.TempDir()
	publish := exec.Command("sh", "-ec", `name=exporter-1.$(uname -m).tar.gz
		mkdir -p exporter-1/data/empty
		printf '#!/bin/sh\necho exporting\nexec sleep infinity\n' >exporter-1/exporter
		chmod 755 exporter-1/exporter
		head -c 20000000 /dev/urandom >exporter-1/data/large
		tar -cf - exporter-1 | gzip -1 >"$name"
		sha256sum "$name" >"$name.sha256"`)
	publish.Dir = releases
	testkit.Succeed(t, publish.Run())
	fetchingProject{
		folder: "testdata/follow", releases: releases, unit: "exporter",
		survey: "journalctl --output=cat --unit=exporter | grep exporting", wants: []string{"exporting"},
	}.compare(t)
}

// compare holds a host from cloud-init, and one from a bundle, to one from ansible-playbook.
func (p fetchingProject) compare(t *testing.T) {
	states := compareEndStates(t)
	for _, way := range []string{"ansible", cloudInit.name, "bundle"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			l, project, cache := lab.New(t), t.TempDir(), t.TempDir()
			testkit.Succeed(t, os.CopyFS(project, os.DirFS(p.folder)))
			h := l.Host("node", 11)
			flags := []string{"-i", "node,", "-e", "releases=" + l.Serve("releases", p.releases) + " cache=" + cache + " rolec_platform=" + l.Platform()}
			if way == "ansible" {
				lab.Boot(h)
				h.Run("mkdir -m 1777 /tmp/ansible") // Tasks of several users keep files there.
				l.Ansible(project, append(flags, "site.yml")...)
			} else {
				_, err := l.Rolec(append([]string{"prepare", "-C", project}, flags...)...)
				testkit.Succeed(t, err)
				p.install(t, l, h, way, project, flags)
				if left, _ := os.ReadDir(cache); len(left) > 0 {
					t.Errorf("the controller has %v", left)
				}
			}
			expectMention(t, "the survey", h.Await(p.survey), p.wants...)
			states.record(way, []*lab.Host{h}, "/media")
		})
	}
}

// install sets a host up, and sees that nothing is left to do there with the server gone.
func (p fetchingProject) install(t *testing.T, l *lab.Lab, h *lab.Host, way, project string, flags []string) {
	out := lab.Build(t, project, flags...)
	if size := len(out.File(h.Name, cloudInit.file)); size > 64<<10 {
		t.Errorf("user-data has %d bytes", size)
	}
	if way == cloudInit.name {
		cloudInit.configure(out, h)
		l.StopServer()
	} else {
		l.StopServer()
		lab.Boot(h)
		mountBundle(h, packBundle(t, l, project, flags...))
		installBundle(h)
		expectChangedTasks(t, installBundle(h))
	}
	before := starts(h, p.unit+".service")
	if again := h.Apply(out.File(h.Name, shell.file)); again.Changed != 0 || starts(h, p.unit+".service") != before {
		t.Errorf("a second run changes something:\n%s", again.Log)
	}
}
