package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

const moduleTasks = `- community.general.pam_limits: {dest: "{{ root }}/limits.conf", domain: user%[1]d, limit_type: hard, limit_item: core, value: "0"}
- community.general.git_config: {scope: file, file: "{{ root }}/gitconfig", name: alias.a%[1]d, value: status}
- community.general.git_config_info: {scope: file, path: "{{ root }}/gitconfig", name: alias.a%[1]d}
- community.general.pamd: {path: "{{ root }}", name: login, type: auth, control: required, module_path: pam_%[1]d.so, state: absent}
`

func modules(b *bench) {
	var tasks strings.Builder
	for i := range 5 {
		fmt.Fprintf(&tasks, moduleTasks, i)
	}
	// Both sides use the Python that ansible-playbook is installed with.
	python := filepath.Join(filepath.Dir(must(filepath.EvalSymlinks(must(exec.LookPath("ansible-playbook"))))), "python3")
	project{
		"ansible.cfg":        "[defaults]\ninventory = inventory.ini\n[connection]\npipelining = true\n",
		"inventory.ini":      "node\n",
		"group_vars/all.yml": fmt.Sprintf("root: \"{{ playbook_dir }}/root\"\nansible_python_interpreter: %q\n", python),
		"site.yml":           "- hosts: all\n  gather_facts: false\n  roles: [work]\n",
		"root/limits.conf":   "",
		"root/login":         "auth required pam_unix.so\n",

		"roles/work/tasks/main.yml": tasks.String(),
	}.write(b.dir)
	b.once(b.rolec, "build", "--target", "shell")
	b.once("sh", "out/node/apply.sh").expect("ok=20 changed=10")
	script := b.median(5, "sh", "out/node/apply.sh")
	ansible := b.median(3, "ansible-playbook", "site.yml", "-c", "local")
	script.print("apply.sh")
	ansible.print("ansible-playbook, local")
	b.atLeast(3, "Ansible's time over apply.sh's", ratio(ansible.elapsed, script.elapsed))
	script.expect("ok=20 changed=0")
	ansible.expect("ok=20   changed=0")
}
