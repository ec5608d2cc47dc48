package main

import "errors"

func apply(b *bench) error {
	if err := applyProject().write(b.dir); err != nil {
		return err
	}
	if _, err := b.once(b.rolec, "build", "--target", "shell"); err != nil {
		return err
	}
	script, err := b.median(51, "sh", "out/node0/apply.sh") // Only the first changes anything.
	if err != nil {
		return err
	}
	ansible, err := b.median(3, "ansible-playbook", "site.yml", "-c", "local")
	if err != nil {
		return err
	}
	script.print("apply.sh")
	ansible.print("ansible-playbook, local")
	b.atLeast(100, "Ansible's time over apply.sh's", ratio(ansible.elapsed, script.elapsed))
	return errors.Join(script.expect("ok=40 changed=0"), ansible.expect("ok=40   changed=0"))
}
