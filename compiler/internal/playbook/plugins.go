package playbook

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
)

// checkPlugins warns of Python beside a playbook or in a role that Ansible
// would run unasked. Any other plugin is an error where it is named, and a module is run.
func (p *parser) checkPlugins(dir project.Path) {
	p.checkPluginsIn([]project.Path{dir.Join("library")}, []project.Path{dir.Join("action_plugins")}, []project.Path{dir.Join("vars_plugins")})
	for _, kind := range []templar.PluginKind{templar.FilterPlugin, templar.TestPlugin, templar.LookupPlugin} {
		p.noteOwnPlugins(kind, dir.Join(string(kind)+"_plugins"), 0)
	}
}

// configuredDepth is how far Ansible looks below a folder of plugins that a setting names.
const configuredDepth = 2

// checkConfiguredPlugins does the same for the folders of Ansible's settings.
func (p *parser) checkConfiguredPlugins() {
	p.checkPluginsIn(p.Config.ModulePath, p.Config.ActionPath, p.Config.VarsPluginPath)
	for kind, folders := range map[templar.PluginKind][]project.Path{
		templar.FilterPlugin: p.Config.FilterPath, templar.TestPlugin: p.Config.TestPath, templar.LookupPlugin: p.Config.LookupPath,
	} {
		for _, folder := range folders {
			p.noteOwnPlugins(kind, folder, configuredDepth)
		}
	}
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
