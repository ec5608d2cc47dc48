package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const broadcastPlay = `- hosts: all
  gather_facts: false
  tasks:
    - {command: echo token, run_once: true, register: token, changed_when: false}
    - {command: "echo {{ inventory_hostname }}-has-{{ token.stdout }}", register: own, changed_when: false}
`

const allToAllTask = `    - copy:
        dest: "{{ playbook_dir }}/peers/{{ inventory_hostname }}"
        content: "{{ groups.all | map('extract', hostvars, ['own', 'stdout']) | join(' ') }}"
`

// standInSSH runs the command on this machine, with a state folder for each host.
const standInSSH = `#!/bin/sh
shift $(($# - 2))
ROLEC_STATE_DIR=$ROLEC_STATE_DIR/$1 exec sh -c "$2"
`

// exchange leaves the network out on both sides: Ansible has the local connection, and rolec a stand-in for ssh.
func exchange(b *bench) {
	const hosts, few = 200, 20
	python := filepath.Join(filepath.Dir(must(filepath.EvalSymlinks(must(exec.LookPath("ansible-playbook"))))), "python3")
	project{
		"ansible.cfg":        "[defaults]\ninventory = many.ini\nforks = 20\n[connection]\npipelining = true\n",
		"many.ini":           fmt.Sprintf("node[001:%03d]\n", hosts),
		"few.ini":            fmt.Sprintf("node[001:%03d]\n", few),
		"group_vars/all.yml": fmt.Sprintf("ansible_python_interpreter: %q\n", python),
		"broadcast.yml":      broadcastPlay,
		"site.yml":           broadcastPlay + allToAllTask,
		"bin/ssh":            standInSSH,
		"peers/.keep":        "",
	}.write(b.dir)
	check(os.Chmod(filepath.Join(b.dir, "bin/ssh"), 0o755))
	rollout := []string{"env", "PATH=" + filepath.Join(b.dir, "bin") + ":" + os.Getenv("PATH"), b.rolec, "rollout"}

	b.once(rollout...)
	if peers := string(must(os.ReadFile(filepath.Join(b.dir, "peers/node001")))); strings.Count(peers, "-has-token") != hosts {
		check(fmt.Errorf("node001 has not heard from all hosts: %s", peers))
	}
	own := b.median(3, rollout...)
	ansible := b.once("ansible-playbook", "site.yml", "-c", "local")
	if agreeing := strings.Count(ansible.output, "changed=0"); agreeing != hosts {
		check(fmt.Errorf("only %d hosts have the files that Ansible writes:\n%s", agreeing, ansible.output))
	}
	own.print("rolec rollout")
	ansible.print("ansible-playbook, local")
	b.atLeast(10, "Ansible's time over rolec rollout's", ratio(ansible.elapsed, own.elapsed))

	toMany, toFew := b.median(3, append(rollout, "broadcast.yml")...), b.median(5, append(rollout, "broadcast.yml", "-i", "few.ini")...)
	toMany.print("a broadcast to 200")
	toFew.print("a broadcast to 20")
	b.atMost(12, "200 over 20", ratio(toMany.elapsed, toFew.elapsed))
}
