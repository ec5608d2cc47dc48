package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/examples"
)

// A project is the contents of its files, by their paths.
type project map[string]string

var projects = map[string]func(hosts int) project{
	"templates": templatesProject,
	"lines":     linesProject,
	"fleet":     func(hosts int) project { return fleetProject(hosts, 1) },
	"apply":     func(int) project { return applyProject() },
}

func (p project) write(dir string) {
	for name, content := range p {
		name = filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		check(os.WriteFile(name, []byte(content), 0o644))
	}
}

func exampleProject(name string) project {
	p := project{}
	check(fs.WalkDir(examples.FS, name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p[strings.TrimPrefix(path, name+"/")] = string(must(fs.ReadFile(examples.FS, path)))
		}
		return err
	}))
	return p
}

func address(host int) string { return fmt.Sprintf("10.1.%d.%d", host/250, host%250+1) }

// fleetProject is the Kubernetes example with that many more workers, whose kubelets log at a level.
// It has no pod network, since routes between all nodes are quadratic by nature.
func fleetProject(workers, level int) project {
	var more strings.Builder
	more.WriteString("\n[workers]\n")
	for i := range workers {
		fmt.Fprintf(&more, "node%d ansible_host=%s\n", i, address(i))
	}
	p := exampleProject("kubernetes")
	p["inventory.ini"] += more.String()
	p["group_vars/all.yml"] += "kubernetes_pod_network: none\n"
	p["group_vars/workers.yml"] = fmt.Sprintf("kubelet_extra_args: [--v=%d]\n", level)
	return p
}

// serviceTemplate renders to about 600 bytes, which differ for each host and each service.
const serviceTemplate = `# {{ ansible_managed }}
[serviceNN]
name = {{ inventory_hostname }}-serviceNN
listen = {{ ansible_host }}:{{ base_port + 1NN }}
rack = {{ rack | upper }}
workers = {{ (cores * 2) | int }}
log_level = {{ log_level | default("info") }}
{% if tls %}
certificate = /etc/ssl/{{ inventory_hostname }}/serviceNN.crt
key = /etc/ssl/{{ inventory_hostname }}/serviceNN.key
{% endif %}

[limits]
{% for name, limit in limits | dictsort %}
{{ name }} = {{ limit }}
{% endfor %}

[upstreams]
domains = {{ domains | join(", ") }}
{% for host in groups["gateways"] %}
{{ host }} = {{ hostvars[host].ansible_host }}:{{ base_port }}
{% endfor %}

[storage]
path = /var/lib/serviceNN
sync = always
retain_days = 30
compact_after = 10000
`

// linesTemplate has twelve lines, each of which computes a number and names the host. It has
// more expressions than serviceTemplate, and leaves Butane less to compress.
func linesTemplate() string {
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, "settingNN_%d = {{ base_port + 1NN%02[1]d }} {{ inventory_hostname }}\n", i)
	}
	return text.String()
}

const serviceVariables = `root: /etc
base_port: 8000
tls: true
domains: [example.com, example.net, example.org]
limits: {connections: 4096, open_files: 65536, request_bytes: 1048576, timeout_seconds: 30}
ansible_python_interpreter: "{{ ansible_playbook_python }}"
`

// servicesProject has hosts that each write a template for each service, with its number for NN, after the other tasks.
func servicesProject(hosts int, template, tasks string) project {
	var inventory strings.Builder
	inventory.WriteString("[servers]\n")
	for i := range hosts {
		fmt.Fprintf(&inventory, "node%d ansible_host=%s rack=r%d cores=%d\n", i, address(i), i/40, 2<<(i%5))
	}
	inventory.WriteString("[gateways]\n")
	for i := range 3 {
		fmt.Fprintf(&inventory, "gateway%d ansible_host=10.0.0.%d\n", i, i+1)
	}
	p := project{
		"ansible.cfg":        "[defaults]\ninventory = inventory.ini\n[connection]\npipelining = true\n",
		"inventory.ini":      inventory.String(),
		"group_vars/all.yml": serviceVariables,
		"site.yml":           "- hosts: servers\n  gather_facts: false\n  roles: [services]\n",
	}
	for i := range templatesPerHost {
		name := fmt.Sprintf("service%02d.conf", i)
		p["roles/services/templates/"+name+".j2"] = strings.ReplaceAll(template, "NN", fmt.Sprintf("%02d", i))
		tasks += fmt.Sprintf("- name: Write %s\n  template: {src: %[1]s.j2, dest: \"{{ root }}/%[1]s\", mode: \"0644\"}\n", name)
	}
	p["roles/services/tasks/main.yml"] = tasks
	return p
}

const templatesPerHost = 30

func templatesProject(hosts int) project { return servicesProject(hosts, serviceTemplate, "") }

func linesProject(hosts int) project { return servicesProject(hosts, linesTemplate(), "") }

// applyProject has 5 folders, 5 copied files and 30 templates, for one host.
// They go to the folder root of the project, which must exist.
func applyProject() project {
	var tasks strings.Builder
	for i := range 5 {
		fmt.Fprintf(&tasks, "- name: Make folder %d\n  file: {path: \"{{ root }}/folder%[1]d\", state: directory, mode: \"0755\"}\n", i)
		fmt.Fprintf(&tasks, "- name: Copy notice %d\n  copy: {src: notice, dest: \"{{ root }}/folder%[1]d/notice\", mode: \"0640\"}\n", i)
	}
	p := servicesProject(1, serviceTemplate, tasks.String())
	p["roles/services/files/notice"] = strings.Repeat("This machine is managed. Changes by hand are undone.\n", 10)
	p["group_vars/servers.yml"] = "root: \"{{ playbook_dir }}/root\"\n"
	p["root/.keep"] = ""
	return p
}
