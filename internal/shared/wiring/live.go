package wiring

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// staticPods is watched by any kubelet, also by one that no role here installed.
const staticPods = "/etc/kubernetes/manifests"

// LivePaths returns the files and folders at which a write is itself a restart:
// those that the program's roles name, and those that are so on every host.
func LivePaths(program *ir.Program) []string {
	return lists.AppendNew(slices.Clip(program.Live), staticPods)
}
