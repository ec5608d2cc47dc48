package main_test

import (
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

func TestARolloutFinishesWhatABundleHasBegun(t *testing.T) {
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	s := newSite(t)
	s.handle("/tool", reply(payload))
	s.write("hosts", "node1\nnode2\n")
	s.tasks(`copy: {dest: "{{ root }}/{{ inventory_hostname }}.conf", content: x}`,
		`{name: Make a token, command: echo token, run_once: true, register: token, changed_when: false}`,
		`get_url: {url: "{{ server }}/tool", dest: "{{ root }}/{{ inventory_hostname }}.{{ token.stdout }}"}`)
	s.run("rolec fetch && rolec bundle -o 'the site'", "needs-rollout")
	s.stopServing()

	const install = `ROLEC_STATE_DIR=$PWD/state-node2 sh 'the site/install.sh' node2`
	s.exits(4, install, "changed=1", "waiting for rolec rollout --bundle "+s.path("the site")+", at Make a token: one host does it for all")
	s.exits(1, install+" --status", "last run: waiting for rolec rollout")

	s.write("bin/ssh", "#!/bin/sh\nshift $(($# - 2))\nROLEC_STATE_DIR=$PWD/state-$1 exec sh -c \"$2\"\n")
	const rollout = `chmod +x bin/ssh && PATH=$PWD/bin:$PATH rolec rollout --bundle `
	s.exits(1, rollout+"elsewhere", "elsewhere has no bundle for node1")
	s.exits(1, rollout+"'the site' -e root=/other", "is of another revision")
	s.run(rollout+"'the site' && cat root/node1.token root/node2.token", payload+payload)
	s.run(install+" --status", "failed=0")
}
