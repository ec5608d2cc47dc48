package wiring

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// staticPods is watched by any kubelet, also by one that no role here installed.
const staticPods = "/etc/kubernetes/manifests"

// LivePaths returns the files and folders at which a write is itself a restart:
// those that the program's roles name, and those that are so on every host.
func LivePaths(program *ir.Program) []string {
	if slices.Contains(program.Live, staticPods) {
		return program.Live
	}
	return append(slices.Clip(program.Live), staticPods)
}
