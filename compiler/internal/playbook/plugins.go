package playbook

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
)

// checkPlugins warns of Python beside a playbook or in a role that Ansible
// would run unasked. Any other plugin is an error where it is named.
func (p *parser) checkPlugins(dir project.Path) {
	for _, folder := range []string{"library", "action_plugins", "vars_plugins"} {
		files, _ := dir.Join(folder).List() // Most have no such folder.
		for _, file := range files {
			name, isPython := strings.CutSuffix(file.Base(), ".py")
			_, replaces := module.Find(name)
			if !replaces && (folder != "vars_plugins" || !isPython || name == "__init__") {
				continue
			}
			if source, err := file.Read(); err == nil {
				p.report(diag.Warnf("ignored-plugin", source.PosAt(0), "Ansible would run the plugin %s from this file, and rolec does not", name).
					WithHint("remove the file if Ansible's own behaviour will do"))
			}
		}
	}
}
