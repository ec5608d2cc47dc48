package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

func TestARolloutListsTheCertificatesThatExpire(t *testing.T) {
	f := newFleet(t, "a\nb\n", `
- {hosts: all, gather_facts: false, roles: [web]}
- {hosts: a, gather_facts: false, tasks: [{debug: {msg: again}}]}
`)
	now := time.Now().UTC().Truncate(time.Second)
	soon, past := now.AddDate(0, 0, 10), now.AddDate(0, 0, -1)
	f.write("group_vars/all.yml", "home: "+f.dir+"/hosts/{{ inventory_hostname }}\nrolec_certificates: ['{{ home }}/extra']")
	f.write("roles/web/tasks/main.yml", `[{copy: {src: new, dest: "{{ home }}/written"}}]`)
	f.write("roles/web/meta/rolec.yml", `
certificates:
  - {path: "{{ home }}/*.pem", renew: "ask {{ inventory_hostname }}"}
  - {path: "{{ home }}/unused", when: false}
`)
	f.write("roles/web/files/new", testkit.Certificate(t, now.AddDate(1, 0, 0)))
	f.write("hosts/a/written", testkit.Certificate(t, soon))
	f.write("hosts/a/unused", testkit.Certificate(t, soon))
	f.write("hosts/a/own one.pem", testkit.Certificate(t, now.AddDate(1, 0, 0))+testkit.Certificate(t, soon))
	f.write("hosts/b/extra", testkit.Certificate(t, past))

	f.options.Check = true
	f.run().want("drifted drifted").says("a  expires "+soon.Format(time.DateOnly)+"  "+f.dir+"/hosts/a/written\n", "rolec secrets renew")
	f.options.Check = false
	done := f.run().want("changed changed").says("b  expired "+past.Format(time.DateOnly), "own one.pem (2 of 2)", "own one.pem: ask a\n")
	want := [][]Certificate{
		{{f.dir + "/hosts/a/own one.pem", 2, 2, Expiring, soon, "ask a"}},
		{{f.dir + "/hosts/b/extra", 1, 1, Expired, past, "renew it with the program that made it"}},
	}
	if diff := cmp.Diff(want, [][]Certificate{done.Hosts[0].Certificates, done.Hosts[1].Certificates}); diff != "" || !done.Succeeded() {
		t.Errorf("(-want +got):\n%s%s", diff, done.printed)
	}
	text, err := done.JSON()
	if err != nil || !strings.Contains(string(text), `"expires": "`+past.Format(time.RFC3339)+`"`) {
		t.Errorf("%v: the report is:\n%s", err, text)
	}
}

func TestTheListOfCertificatesIsShortForALargeFleet(t *testing.T) {
	report := &Report{Hosts: []*HostReport{{Name: "sound"}}}
	if got := report.Certificates(); got != "" {
		t.Errorf("with none, it says %q", got)
	}
	add := func(host string, lines ...string) {
		h := &HostReport{Name: host}
		for _, line := range lines {
			h.Certificates = append(h.Certificates, parseCertificate(line))
		}
		report.Hosts = append(report.Hosts, h)
	}
	for i := range 1000 {
		add(fmt.Sprint("w", i), fmt.Sprintf("expiring 2031-01-%02dT00:00:00Z 1 1 /own\trestart", 20-i%20))
	}
	add("cp", "unreadable - 0 0 /closed\t", "expired 2030-12-01T00:00:00Z 2 3 /a \x1b\trenew")
	want := `
Certificates that expire within 30 days:
cp                         expired 2030-12-01  /a \x1b (2 of 3)
                           cannot be read      /closed
w19, w39, w59 and 47 more  expires 2031-01-01  /own
w18, w38, w58 and 47 more  expires 2031-01-02  /own
w17, w37, w57 and 47 more  expires 2031-01-03  /own
w16, w36, w56 and 47 more  expires 2031-01-04  /own
w15, w35, w55 and 47 more  expires 2031-01-05  /own
w14, w34, w54 and 47 more  expires 2031-01-06  /own
w13, w33, w53 and 47 more  expires 2031-01-07  /own
w12, w32, w52 and 47 more  expires 2031-01-08  /own
w11, w31, w51 and 47 more  expires 2031-01-09  /own
and others on 550 more hosts
--report FILE lists them all.
hint: /own: restart
hint: /closed: see whether it is damaged, or only root can read it
hint: /a \x1b: renew
`
	if diff := cmp.Diff(want, report.Certificates()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
