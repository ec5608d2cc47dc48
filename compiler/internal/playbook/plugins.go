package playbook

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
)

// checkPlugins warns of Python beside a playbook or in a role that Ansible
// would run unasked. Any other is run, or is an error, where it is named.
func (p *parser) checkPlugins(dir project.Path) {
	p.checkPluginsIn([]project.Path{dir.Join("library")}, []project.Path{dir.Join("action_plugins")}, []project.Path{dir.Join("vars_plugins")})
}

// notePluginHome notes the folder of a playbook, or of a role that is in no collection.
func (l *Library) notePluginHome(dir project.Path) {
	if dir != l.Dir && finder.HasTemplatePlugins(dir) {
		l.pluginHomes.Store(dir, nil)
	}
}

// PluginHomes lists those that have been read so far, and have filters, tests or lookups.
func (l *Library) PluginHomes() []project.Path { return sortedPaths(&l.pluginHomes) }

// checkConfiguredPlugins does the same for the folders of Ansible's settings.
func (p *parser) checkConfiguredPlugins() {
	p.checkPluginsIn(p.Config.ModulePath, p.Config.ActionPath, p.Config.VarsPluginPath)
}

func (p *parser) checkPluginsIn(ofModules, ofActions, ofVars []project.Path) {
	const ignored = "Ansible would run the plugin %s from this file, and rolec does not"
	isNative := func(name string, _ bool) bool {
		_, found := module.Find(name)
		return found
	}
	p.warnOfPlugins(ofModules, ignored, func(name string, _ bool) bool { return !finder.IsReplaceable(name) })
	p.warnOfPlugins(ofModules, "Ansible would also run this %s on behalf of other modules, and rolec runs it only where a task names it",
		func(name string, _ bool) bool { return finder.IsCalledByActions(name) })
	p.warnOfPlugins(ofActions, ignored, isNative)
	p.warnOfPlugins(ofVars, ignored, func(name string, isPython bool) bool { return isPython && name != "__init__" })
}

func (p *parser) warnOfPlugins(folders []project.Path, format string, matters func(name string, isPython bool) bool) {
	for _, folder := range folders {
		for _, file := range folder.Glob("*") {
			name, isPython := strings.CutSuffix(file.Base(), ".py")
			if !matters(name, isPython) {
				continue
			}
			if source, err := file.Read(); err == nil {
				p.report(diag.Warnf("ignored-plugin", source.PosAt(0), format, name).WithHint("remove the file if Ansible's own behaviour will do"))
			}
		}
	}
}
