package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

func example(b *bench) {
	exampleProject("etcd").write(b.dir)
	build := b.median(51, b.rolec, "build") // Only the first makes secrets.
	build.print("rolec build")
	b.atMost(3, "Its time over the yardstick", ratio(build.elapsed, b.yardstick()))
	b.atMost(50, "MiB", build.peakMiB)
}

func compile(b *bench) {
	const hosts = 1000
	for _, name := range []string{"templates", "lines"} {
		check(os.RemoveAll(b.dir))
		projects[name](hosts).write(b.dir)
		build := b.median(5, b.rolec, "build", "--target", "shell,ignition,cloud-init")
		butane := butaneForAHost(b)
		ansible := ansibleForAHost(b)
		build.print(name + ": rolec build, all hosts")
		build.each(hosts).print("rolec build, a host")
		butane.print("butane, a host's config.bu")
		ansible.print("ansible-playbook, a host's templates")
		b.atLeast(8, "Butane's CPU over rolec's", ratio(butane.cpu, build.each(hosts).cpu))
		b.atLeast(1000, "Ansible's CPU over rolec's", ratio(ansible.cpu, build.each(hosts).cpu))
	}
}

// butaneForAHost times the Butane command, of the version that rolec imports.
func butaneForAHost(b *bench) cost {
	butane := b.buildProgram("butane", "github.com/coreos/butane/internal")
	b.once(b.rolec, "build", "--target", "butane", "-l", "node0", "-o", "readable")
	return b.median(51, butane, "--strict", "readable/node0/config.bu")
}

// ansibleForAHost has Ansible render the templates of a few hosts, which share
// its start-up, and checks that rolec rendered the same.
func ansibleForAHost(b *bench) cost {
	const hosts = 4
	rendered := filepath.Join(b.dir, "rendered")
	for i := range hosts {
		check(os.MkdirAll(fmt.Sprintf("%s/node%d", rendered, i), 0o755))
	}
	run := b.once("ansible-playbook", "site.yml", "-c", "local", "-l", fmt.Sprintf("servers[0:%d]", hosts-1),
		"-e", `{"root": "{{ playbook_dir }}/rendered/{{ inventory_hostname }}"}`)
	b.once(b.rolec, "build", "--target", "shell", "-l", "node0", "-o", "script")
	script := must(os.ReadFile(filepath.Join(b.dir, "script/node0/apply.sh")))
	for i := range templatesPerHost {
		name := fmt.Sprintf("%s/node0/service%02d.conf", rendered, i)
		if !bytes.Contains(script, must(os.ReadFile(name))) {
			check(fmt.Errorf("rolec did not render %s as Ansible did", name))
		}
	}
	return run.each(hosts)
}
