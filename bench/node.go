package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workload is a play whose work on the node grows with its input.
type workload struct {
	name string
	// size is the smaller of two. The larger is ten times that.
	size int
	// make returns the play's tasks and the node's files for a size.
	make func(size int) job
	// mostMiB is a goal for the larger size, if there is one.
	mostMiB float64
}

// A job is a workload at one size.
type job struct {
	tasks string
	// files are in the folder root, and are the same before each run.
	files project
	// answer is what the play prints between "<<" and ">>", and wrote is what it leaves in root/f. Either may be empty.
	answer, wrote string
	// unchanged is the number of tasks in a play that must change nothing.
	unchanged int
}

var workloads = []workload{
	{name: "unique", size: 1000, make: uniqueJob},
	{name: "select", size: 1000, make: selectJob},
	{name: "loop", size: 500, make: loopJob},
	{name: "json", size: 6000, make: jsonJob},
	{name: "find", size: 5000, make: findJob},
	{name: "replace", size: 10000, make: replaceJob, mostMiB: 95},
	{name: "files", size: 200, make: filesJob},
}

const readLines = "- {command: \"cat {{ root }}/f\", register: r}\n"

func tell(expression string) string {
	return fmt.Sprintf("- debug: {msg: \"<<{{ %s }}>>\"}\n", expression)
}

// settings returns that many lines, which repeat after so many keys.
func settings(lines, keys int) []string {
	all := make([]string, lines)
	for i := range all {
		all[i] = fmt.Sprintf("key%d = some value", i%keys)
	}
	return all
}

func fileOf(lines []string) project { return project{"f": strings.Join(lines, "\n") + "\n"} }

func uniqueJob(size int) job {
	keys := (size + 1) / 2
	return job{tasks: readLines + tell("r.stdout_lines | unique | length"), files: fileOf(settings(size, keys)), answer: fmt.Sprint(keys)}
}

func selectJob(size int) job {
	lines := settings(size, size)
	others := func(line string) bool { return !strings.HasPrefix(line, "key7") }
	return job{
		tasks: readLines + tell("r.stdout_lines | select('match', 'key7') | list | length"), files: fileOf(lines),
		answer: fmt.Sprint(len(slices.DeleteFunc(slices.Clone(lines), others))),
	}
}

func loopJob(size int) job {
	lines := settings(size, size)
	tasks := fmt.Sprintf("- {debug: {msg: \"<<{{ item }}>>\"}, loop: \"{{ r.stdout_lines }}\", when: \"'key%d ' in item\"}\n", size-1)
	return job{tasks: readLines + tasks, files: fileOf(lines), answer: lines[size-1]}
}

// jsonJob has about 172 bytes for each item.
func jsonJob(size int) job {
	const item = `{"name": "pod-%d", "namespace": "ns%d", "ready": %t, "restarts": %d, "labels": {"app": "web", "zone": "z%d"}, ` +
		`"ports": [80, 443], "image": "registry.example/app/web:1.%d"}`
	items := make([]string, size)
	for i := range items {
		items[i] = fmt.Sprintf(item, i, i%10, i%3 == 0, i%7, i%3, i%20)
	}
	return job{
		tasks:  readLines + tell("(r.stdout | from_json)['items'] | selectattr('ready') | map(attribute='name') | list | length"),
		files:  project{"f": `{"items": [` + strings.Join(items, ", ") + "]}\n"},
		answer: fmt.Sprint((size + 2) / 3),
	}
}

func findJob(size int) job {
	files := project{"other.txt": ""}
	for i := range size {
		files[fmt.Sprintf("file%d.log", i)] = ""
	}
	return job{tasks: "- {find: {paths: \"{{ root }}\", patterns: \"*.log\"}, register: r}\n" + tell("r.matched"), files: files, answer: fmt.Sprint(size)}
}

func replaceJob(size int) job {
	lines := settings(size, size)
	before := fileOf(lines)
	lines[7] = "key7 = y"
	return job{tasks: "- replace: {path: \"{{ root }}/f\", regexp: '^key7 = .*$', replace: 'key7 = y'}\n", files: before, wrote: fileOf(lines)["f"]}
}

func filesJob(size int) job {
	var tasks strings.Builder
	files := project{}
	for i, line := range settings(size, size) {
		fmt.Fprintf(&tasks, "- copy: {dest: \"{{ root }}/file%d\", content: %q, mode: \"0644\"}\n", i, line)
		files[fmt.Sprint("file", i)] = line
	}
	return job{tasks: tasks.String(), files: files, unchanged: size}
}

func node(b *bench) {
	for _, name := range *onlyWorkloads {
		if !slices.ContainsFunc(workloads, func(w workload) bool { return w.name == name }) {
			check(fmt.Errorf("node has no play named %q", name))
		}
	}
	for _, w := range workloads {
		if len(*onlyWorkloads) == 0 || slices.Contains(*onlyWorkloads, w.name) {
			w.measure(b, max(w.size/max(*shrink, 1), 10))
		}
	}
}

var awks = []string{"mawk", "gawk"}

func (w workload) measure(b *bench, size int) {
	small, large := w.compare(b, size), w.compare(b, 10*size)
	for _, awk := range awks {
		b.atMost(12, fmt.Sprintf("%s, %s: CPU at 10 N over N", w.name, awk), ratio(large[awk].cpu, small[awk].cpu))
		if w.mostMiB > 0 {
			b.atMost(w.mostMiB, fmt.Sprintf("%s, %s: MiB at 10 N", w.name, awk), large[awk].peakMiB)
		}
	}
}

// compare holds apply.sh to Ansible's time at one size, and returns its cost with each awk.
func (w workload) compare(outer *bench, size int) map[string]cost {
	b := &bench{rolec: outer.rolec, dir: filepath.Join(outer.dir, fmt.Sprint(w.name, size))}
	j := w.make(size)
	project{
		"ansible.cfg":        "[defaults]\ninventory = inventory.ini\n[connection]\npipelining = true\n",
		"inventory.ini":      "node\n",
		"group_vars/all.yml": "root: \"{{ playbook_dir }}/root\"\nansible_python_interpreter: \"{{ ansible_playbook_python }}\"\n",
		"site.yml":           "- hosts: all\n  gather_facts: false\n  roles: [work]\n",

		"roles/work/tasks/main.yml": j.tasks,
	}.write(b.dir)
	j.files.write(filepath.Join(b.dir, "root"))
	b.once(b.rolec, "build", "--target", "shell")

	costs, patience := map[string]cost{}, 30*time.Second
	for _, awk := range awks {
		bin := filepath.Join(b.dir, awk)
		check(os.Mkdir(bin, 0o755))
		check(os.Symlink(must(exec.LookPath(awk)), filepath.Join(bin, "awk")))
		costs[awk] = medianOf(5, func() cost {
			return j.verify(b, b.once("env", "PATH="+bin+":"+os.Getenv("PATH"), "sh", "out/node/apply.sh"))
		})
		costs[awk].print(fmt.Sprintf("%s %d, apply.sh with %s", w.name, size, awk))
		patience = max(patience, 2*costs[awk].elapsed)
	}
	ansible := j.runAnsible(b, fmt.Sprint(w.name, " ", size), patience)
	for _, awk := range awks {
		outer.atLeast(1, "Ansible's time over apply.sh's with "+awk, ratio(ansible, costs[awk].elapsed))
	}
	return costs
}

// runAnsible returns Ansible's time, but stops it after a while: 2,000 tasks take it a good part of an hour.
func (j job) runAnsible(b *bench, title string, patience time.Duration) time.Duration {
	const timedOut = 124
	c, err := b.try("timeout", fmt.Sprint(patience.Seconds()), "ansible-playbook", "site.yml", "-c", "local")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == timedOut {
		fmt.Printf("  %-44s %10s elapsed, and stopped unfinished\n", title+", ansible-playbook", rounded(patience))
		return patience
	}
	j.verify(b, must(c, err)).print(title + ", ansible-playbook")
	return c.elapsed
}

// verify checks the answer of a run, and undoes its change.
func (j job) verify(b *bench, c cost) cost {
	root := filepath.Join(b.dir, "root")
	if j.answer != "" {
		if c.expect("<<" + j.answer + ">>"); strings.Count(c.output, "<<") != 1 {
			check(fmt.Errorf("there are several answers:\n%s", c.output))
		}
	}
	if j.unchanged > 0 {
		c.output = strings.Join(strings.Fields(c.output), " ")
		c.expect(fmt.Sprintf("ok=%d changed=0 ", j.unchanged))
	}
	if j.wrote != "" {
		if string(must(os.ReadFile(filepath.Join(root, "f")))) != j.wrote {
			check(fmt.Errorf("this run left the wrong text:\n%s", c.output))
		}
		j.files.write(root)
	}
	return c
}
