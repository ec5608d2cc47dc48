package finder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// place is a module's file.
type place struct {
	name fullName
	file project.Path
	// from is nil for a module that is in no collection.
	from *source
}

// route is where a full name leads: to one of native, a file and problem, or to nothing.
type route struct {
	place
	native  *module.Module
	problem *diag.Diagnostic
	// absent is the collection that would have to be installed to go on, which may be builtin.
	absent   string
	warnings diag.List
}

func (r route) isFile() bool { return r.file != project.Path{} }

// maxRedirects ends a circle of them.
const maxRedirects = 16

func (s *Search) follow(start fullName, skipsNative bool) route {
	if start.collection == legacy {
		return s.inLibrary(start)
	}
	return s.route(start, skipsNative)
}

// route follows a name in a collection to its end.
func (f *Finder) route(start fullName, skipsNative bool) route {
	end := route{place: place{name: start}}
	for range maxRedirects {
		if native, isNative := module.Find(end.name.String()); isNative && !skipsNative {
			end.native = native
			return end
		}
		if end.from = f.source(end.name.collection); end.from == nil {
			end.absent = end.name.collection
			return end
		}
		next, problem := end.from.redirect(end.name.short, "action", "modules")
		if problem != nil {
			end.problem = problem
			return end
		} else if next == "" {
			if f.isAction(end.name, end.from) && (!skipsNative || end.name.collection != builtin) {
				end.problem = isActionPlugin(end.name)
			} else if files := f.filesNamed(end.from.folderOf("modules", end.name.short)); len(files) > 0 {
				end.file, end.problem = f.choose(end.name, files)
			}
			return end
		}
		end.warnings = append(end.warnings, end.from.warnings...)
		if end.name = redirected(next); end.name.collection == legacy {
			end.name.collection = builtin
		}
	}
	end.problem = diag.Errorf(diag.Pos{}, "the redirects of the module %s form a circle", start).WithHint("mend them in the collection's meta/runtime.yml")
	return end
}

func redirected(target string) fullName {
	if full, isFull := parseName(target); isFull {
		return full
	}
	return fullName{builtin, target}
}

// redirect returns the name that a plugin of one of these kinds has moved to, if any.
func (c *source) redirect(short string, kinds ...string) (string, *diag.Diagnostic) {
	runtime, problem := c.runtime()
	for _, kind := range kinds {
		entry := runtime.Get("plugin_routing").Get(kind).Get(short)
		if tombstone := entry.Get("tombstone"); tombstone != nil {
			return "", removed(fullName{c.name, short}, tombstone)
		} else if target, _ := entry.Get("redirect").Text(); target != "" {
			return target, nil
		}
	}
	return "", problem
}

// redirectedNames lists the modules that have moved. Those of ansible-core are the short names, such as ufw.
func (c *source) redirectedNames() (names []string) {
	runtime, _ := c.runtime() // The search has met any problem.
	if modules := runtime.Get("plugin_routing").Get("modules"); modules != nil {
		for _, pair := range modules.Pairs {
			if pair.Value.Get("redirect") != nil {
				names = append(names, pair.Name())
			}
		}
	}
	return names
}

func removed(name fullName, tombstone *yaml.Node) *diag.Diagnostic {
	advice, _ := tombstone.Get("warning_text").Text()
	return diag.Errorf(diag.Pos{}, "%s has been removed from its collection", name).
		WithHint("%s", cmp.Or(strings.Join(strings.Fields(advice), " "), "see the changelog of "+name.collection))
}

// coreActions have an action plugin in ansible-core 2.20. They count even if no Ansible is here to say so.
var coreActions = strings.Fields(`add_host assemble assert async_status command copy debug dnf fail fetch gather_facts group_by include_vars
	package pause raw reboot script service set_fact set_stats shell template unarchive uri validate_argument_spec wait_for_connection yum`)

// isAction reports whether Ansible gives a module of that name, which is not redirected, to an action plugin.
func (f *Finder) isAction(name fullName, from *source) bool {
	if name.collection == builtin && slices.Contains(coreActions, name.short) {
		return true
	} else if from == nil {
		return false
	}
	has := func(short string) bool {
		dir, base := from.folderOf("action", short)
		return dir.Join(base + ".py").IsFile()
	}
	// One plugin serves all the modules of a network platform.
	platform, _, _ := strings.Cut(name.short, "_")
	runtime, _ := from.runtime()
	return has(name.short) || slices.Contains(f.Config.NetworkPlatforms, platform) && has(platform) ||
		runtime.Get("plugin_routing").Get("modules").Get(name.short).Get("action_plugin") != nil
}

// hasActionPlugin reports whether a candidate has one, under that name or by a redirect.
func (s *Search) hasActionPlugin(name fullName) bool {
	if name.collection == legacy {
		return s.hasOwnAction(name.short)
	}
	for range maxRedirects {
		from := s.source(name.collection)
		if s.isAction(name, from) {
			return true
		} else if from == nil {
			break
		}
		next, _ := from.redirect(name.short, "action")
		if next == "" {
			break
		}
		name = redirected(next)
	}
	return false
}

func isActionPlugin(name fullName) *diag.Diagnostic {
	remedy := cmp.Or(module.Alternatives[name.short], "do the same with a plain module, or with command")
	if _, isNative := module.Find(name.short); isNative && name.collection == legacy {
		remedy = "remove it from action_plugins/, or write ansible.builtin." + name.short + " if Ansible's own will do"
	}
	return diag.Errorf(diag.Pos{}, "%s is an action plugin, which Ansible runs on the controller, and rolec cannot run", name).Because(diag.Unsupported).WithHint("%s", remedy)
}
