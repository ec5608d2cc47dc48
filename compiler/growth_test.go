package compiler

import (
	"fmt"
	"runtime"
	"testing"
)

// What a host costs must not grow with the fleet. Allocated bytes stand for that
// cost, since they hardly vary from run to run, and copying a list of hosts shows in them.
func TestCostGrowsInStepWithTheFleet(t *testing.T) {
	const few = 80
	// Hosts that race would do some shared work twice, and a first compilation sets things up.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for name, tasks := range map[string]string{
		"membership":  `{command: date, when: "inventory_hostname in groups.big and inventory_hostname in ansible_play_hosts and inventory_hostname in hostvars"}`,
		"position":    `{command: "echo {{ groups.big.index(inventory_hostname) }} {{ members.index(inventory_hostname) }} {{ ansible_play_batch.index(inventory_hostname) }}"}`,
		"ends":        `{command: "echo {{ inventory_hostname }} {{ members | length }} {{ members | first }} {{ members | last }} {{ members[:2] }} {{ members | list | count }} {{ hostvars | length }}"}`,
		"derived":     `{command: "echo {{ addresses[others.index(inventory_hostname)] }}"}`,
		"small group": "{template: {src: small.j2, dest: /small}}",
		"extract":     `{command: "echo {{ inventory_hostname }} {{ groups.small | map('extract', hostvars, 'ansible_host') | join }}"}`,
		"every host":  "{template: {src: hosts.j2, dest: /etc/hosts}}",
		"search":      "{template: {src: search.j2, dest: /found}}",
		"fact":        `{set_fact: {kept: "{{ groups.big }}"}}, {debug: {msg: "{{ hostvars.h0.kept | length }}"}}`,
		"run_once":    `{set_fact: {first: "{{ inventory_hostname }}"}, run_once: true}`,
		"leaving":     `{meta: end_host, when: "inventory_hostname == 'h1'"}, {debug: {msg: "{{ ansible_play_hosts | length }}"}}`,
		"warning":     `{command: date, when: inventory_hostname}`,
	} {
		t.Run(name, func(t *testing.T) {
			bytesToCompile(t, 3, tasks)
			base := bytesToCompile(t, few, tasks)
			perHost := func(more int) int { return (bytesToCompile(t, few+more, tasks) - base) / more }
			if small, large := perHost(few), perHost(6*few); large > small*5/4 {
				t.Errorf("a host takes %d bytes in a small fleet, and %d in a larger one", small, large)
			}
		})
	}
}

func bytesToCompile(t *testing.T, hosts int, tasks string) int {
	t.Helper()
	dir := writeProject(t, map[string]string{
		"hosts.ini": fmt.Sprintf("[big]\nh[0:%d] ansible_host=10.0.0.1\n[small]\nh[0:2]\n", hosts-1),
		"site.yml":  "- {hosts: big, gather_facts: false, tasks: [" + tasks + "]}",
		"group_vars/all.yml": `
members: "{{ groups['big'] | default([]) }}"
others: "{{ members | reject('in', ['nobody']) | list }}"
addresses: "{{ others | map('extract', hostvars, 'ansible_host') | list }}"`,
		"small.j2":  "{{ inventory_hostname }}{% for h in groups.small %} {{ hostvars[h].ansible_host }}{% endfor %}",
		"hosts.j2":  "{% for h in groups.all %}{{ hostvars[h].ansible_host }} {{ h }}\n{% endfor %}",
		"search.j2": "{{ inventory_hostname }}: {% for h in groups.big if hostvars[h].leads | default(false) %}{{ h }}{% endfor %}",
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	programs, problems := Compile(Options{Dir: dir, Inventories: []string{"hosts.ini"}})
	runtime.ReadMemStats(&after)
	if problems.HasErrors() || len(programs) != hosts {
		t.Fatal(problems)
	}
	return int(after.TotalAlloc - before.TotalAlloc)
}
