// Package facts gives what Ansible's setup module would have gathered. What
// follows from the platform and the architecture is known at compile time.
package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
)

// Prefix turns the name of a fact into the name of its variable.
const Prefix = "ansible_"

// Machine is what the inventory says about a host.
type Machine struct {
	Host     string
	Platform *platform.Platform
	Arch     string
}

// Gather returns the facts by their names in ansible_facts. A name that is no
// fact is Undefined. A fact that only the node knows is probed by steps that
// are given to probe when it is first read. probe is nil for another host than
// the one being compiled, and such a fact is then Invalid.
func (m Machine) Gather(probe func(...ir.Step), pos diag.Pos) *value.View {
	return &value.View{
		Get: func(name string) value.Value {
			if known := m.known(name); known != nil {
				return known
			}
			return value.Missing("there is no fact %q", name)
		},
		Keys: func() ([]string, error) {
			return nil, value.Refuse("the facts cannot be listed, as each is found only when it is read").WithHint("name the facts that you need")
		},
	}
}

// AsVariables returns facts by the names of their variables.
func AsVariables(facts *value.View) *value.View {
	return &value.View{Keys: facts.Keys, Get: func(name string) value.Value {
		if fact, ok := strings.CutPrefix(name, Prefix); ok {
			return facts.Get(fact)
		}
		return value.Missing("there is no fact %q", name)
	}}
}

// known returns a fact that follows from the platform, or nil for another name.
func (m Machine) known(name string) value.Value {
	var os platform.OS
	if m.Platform.OS != nil {
		os = *m.Platform.OS
	}
	text, ok := map[string]string{
		"system": "Linux", "service_mgr": "systemd", "architecture": platform.Machines[m.Arch], "machine": platform.Machines[m.Arch],
		"os_family": os.Family, "distribution": os.Distribution, "distribution_version": os.Version,
		"distribution_major_version": os.MajorVersion, "distribution_release": os.Release, "pkg_mgr": string(os.Packages),
	}[name]
	switch {
	case !ok:
		return nil
	case text == "":
		return value.Invalid{Err: value.Refuse("the fact %s is not known on the platform %s", Prefix+name, m.Platform.Name).
			WithHint("name a platform with rolec_platform or --platform: %s", strings.Join(platform.Names()[1:], ", "))}
	}
	return value.String(text)
}
