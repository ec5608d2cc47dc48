//go:build e2e

// Runc runs the runc that a role installed, with the container fitted to a lab host.
//
// The host has no cgroup controllers and lacks some capabilities. And a privileged
// container must not reach the settings of the machine's kernel.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// object is part of a runtime specification. It is untyped so that every field
// passes through, whichever release of the specification has it.
type object = map[string]any

func main() {
	for i, value := range os.Args[1:] {
		switch os.Args[i] {
		case "--bundle":
			rewrite(filepath.Join(value, "config.json"), fitContainer)
		case "--process":
			rewrite(value, fitProcess)
		}
	}
	runc, err := exec.LookPath("runc")
	check(err)
	check(syscall.Exec(runc, append([]string{"runc"}, os.Args[1:]...), os.Environ()))
}

func fitProcess(process object) {
	sets, _ := process["capabilities"].(object)
	for set, names := range sets {
		// The only capability that containers get by default and hosts lack.
		sets[set] = slices.DeleteFunc(list(names), func(name any) bool { return name == "CAP_MKNOD" })
	}
}

func fitContainer(spec object) {
	fitProcess(spec["process"].(object))
	linux := spec["linux"].(object)
	resources, _ := linux["resources"].(object)
	linux["resources"] = object{"devices": resources["devices"]}

	readOnly := append(list(linux["readonlyPaths"]), "/proc/sysrq-trigger", "/proc/irq", "/proc/bus", "/proc/fs", "/proc/acpi")
	settings, err := os.ReadDir("/proc/sys")
	check(err)
	for _, entry := range settings {
		if entry.Name() != "net" {
			readOnly = append(readOnly, "/proc/sys/"+entry.Name())
		}
	}
	linux["readonlyPaths"] = readOnly

	for _, item := range list(spec["mounts"]) {
		if mount := item.(object); mount["type"] == "sysfs" {
			mount["options"] = []string{"nosuid", "noexec", "nodev", "ro"}
		}
	}
}

// list returns the items of a field that may be absent.
func list(field any) []any {
	items, _ := field.([]any)
	return items
}

func rewrite(path string, fit func(object)) {
	text, err := os.ReadFile(path)
	check(err)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var document object
	check(decoder.Decode(&document))
	fit(document)
	text, err = json.Marshal(document)
	check(err)
	check(os.WriteFile(path, text, 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
