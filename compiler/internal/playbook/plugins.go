package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
)

// checkPlugins warns of Python beside a playbook or in a role that Ansible
// would run unasked. Any other plugin is an error where it is named.
func (p *parser) checkPlugins(dir project.Path) {
	p.checkPluginsIn([]project.Path{dir.Join("library"), dir.Join("action_plugins")}, []project.Path{dir.Join("vars_plugins")})
	for _, kind := range []templar.PluginKind{templar.FilterPlugin, templar.TestPlugin, templar.LookupPlugin} {
		p.noteOwnPlugins(kind, dir.Join(string(kind)+"_plugins"), 0)
	}
}

// configuredDepth is how far Ansible looks below a folder of plugins that a setting names.
const configuredDepth = 2

// checkConfiguredPlugins does the same for the folders of Ansible's settings.
func (p *parser) checkConfiguredPlugins() {
	p.checkPluginsIn(p.Config.ModulePath, p.Config.VarsPluginPath)
	for kind, folders := range map[templar.PluginKind][]project.Path{
		templar.FilterPlugin: p.Config.FilterPath, templar.TestPlugin: p.Config.TestPath, templar.LookupPlugin: p.Config.LookupPath,
	} {
		for _, folder := range folders {
			p.noteOwnPlugins(kind, folder, configuredDepth)
		}
	}
}

func (p *parser) checkPluginsIn(ofModules, ofVars []project.Path) {
	for i, folder := range slices.Concat(ofModules, ofVars) {
		files, _ := folder.List() // Most have no such folder.
		for _, file := range files {
			name, isPython := strings.CutSuffix(file.Base(), ".py")
			_, replaces := module.Find(name)
			if !replaces && (i < len(ofModules) || !isPython || name == "__init__") {
				continue
			}
			if source, err := file.Read(); err == nil {
				p.report(diag.Warnf("ignored-plugin", source.PosAt(0), "Ansible would run the plugin %s from this file, and rolec does not", name).
					WithHint("remove the file if Ansible's own behaviour will do"))
			}
		}
	}
}
