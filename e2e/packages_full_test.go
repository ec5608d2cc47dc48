//go:build e2e && full

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func TestWebStackFromBundle(t *testing.T) {
	for _, release := range []string{"bookworm", "trixie"} {
		t.Run(release, func(t *testing.T) {
			l := lab.New(t)
			l.Release, l.System = release, lab.MinimalDebian
			p := newPackageProject(t, l)
			p.repo.Publish(release, l.Archive("nginx", "postgresql", "haproxy", "redis-server", "jq")...)
			p.tasks(`{name: Install, apt: {name: [nginx, postgresql], update_cache: true}}`,
				`{name: Write the page, copy: {content: "served offline\n", dest: /var/www/html/index.html}}`,
				`{name: Start, service: {name: "{{ item }}", state: started, enabled: true}, loop: [nginx, postgresql]}`)
			archive := p.pack()
			l.StopServer()
			lock := testkit.Read(t, filepath.Join(p.Dir, "rolec.lock"))
			expectMention(t, "the lock", lock, "- libc6 ", "- nginx ", "- postgresql-common ")
			for _, unwanted := range []string{"haproxy", "redis", "libjq"} {
				if strings.Contains(lock, unwanted) {
					t.Errorf("the lock has %s, which nothing needs", unwanted)
				}
			}

			h := l.Host("node1", 11)
			lab.Boot(h)
			expect(t, h, `find /etc/apt -path '*/sources.list*' -type f; find /usr/bin /usr/sbin -name nginx -o -name psql -o -name python3 -o -name curl`, "")
			mountBundle(h, archive)
			expectChangedTasks(t, installBundle(h), "Install", "Write the page", "Start")
			expect(t, h, `bash -c 'exec 3<>/dev/tcp/127.0.0.1/80; printf "GET / HTTP/1.0\r\n\r\n" >&3; tail -n 1 <&3'`, "served offline")
			expect(t, h, `cd /; runuser -u postgres -- psql -Atc 'select 6 * 7'`, "42")
			expect(t, h, "dpkg --audit", "")
			expectChangedTasks(t, installBundle(h))
		})
	}
}
