//go:build e2e

package e2e

import (
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// enrolment has each host get a ticket from the first, and then list the others'.
const enrolment = `
- hosts: all
  become: true
  gather_facts: false
  tasks:
    - {name: Prepare, copy: {dest: /srv/conf, content: x}, notify: Restart}
    - name: Get a ticket
      shell: echo "$(uname -n) admits {{ inventory_hostname }} as $(id -un)"
      delegate_to: a
      register: ticket
      changed_when: false
    - copy: {dest: /srv/tickets, content: "{{ groups.all | map('extract', hostvars, ['ticket', 'stdout']) | join(', ') }}"}
  handlers:
    - {name: Restart, shell: echo restarted >>/srv/log}
`

func TestARolloutFinishesABootThatWaits(t *testing.T) {
	t.Parallel()
	e := &example{Lab: lab.New(t), t: t, dir: t.TempDir()}
	a, b := e.Host("a", 11), e.Host("b", 12)
	e.write("ansible.cfg", "[defaults]\ninventory = hosts")
	e.write("hosts", "a ansible_host="+a.Address+"\nb ansible_host="+b.Address)
	e.write("site.yml", enrolment)
	out := lab.Build(t, e.dir, "--target", "ignition")
	for _, h := range []*lab.Host{a, b} {
		ignition.load(h, out.File(h.Name, ignition.file))
	}
	d := e.deployer(a, b)
	for _, h := range []*lab.Host{a, b} {
		// A unit that is to be restarted is "activating".
		h.Await("systemctl is-failed rolec-boot")
		expect(t, h, "systemctl show --value -p ExecMainStatus -p NRestarts rolec-boot | sort; ls /srv", "0\n4\nconf")
		expectMention(t, "the journal", h.Await("journalctl -t rolec | grep waiting"), "waiting for rolec rollout, at Get a ticket")
	}

	d.start("--forks=1").expect("changed changed")
	for _, h := range []*lab.Host{a, b} {
		expect(t, h, "cat /srv/log /srv/tickets", "restarted\na admits a as root, a admits b as root")
		expect(t, h, "sh /var/lib/rolec/apply.sh --status >/dev/null; systemctl --failed --no-legend; find /tmp -name 'tmp.*'", "")
	}
	d.start().expect("unchanged unchanged")
}
