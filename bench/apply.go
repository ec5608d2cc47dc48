package main

func apply(b *bench) {
	applyProject().write(b.dir)
	b.once(b.rolec, "build", "--target", "shell")
	script := b.median(51, "sh", "out/node0/apply.sh") // Only the first changes anything.
	ansible := b.median(3, "ansible-playbook", "site.yml", "-c", "local")
	script.print("apply.sh")
	ansible.print("ansible-playbook, local")
	b.atLeast(100, "Ansible's time over apply.sh's", ratio(ansible.elapsed, script.elapsed))
	script.expect("ok=40 changed=0")
	ansible.expect("ok=40   changed=0")
}
