package finder

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/pysource"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/internal/base/lists"
)

// Plugin is what reading can tell of a filter, a test or a lookup in Python.
type Plugin struct {
	// Files may define it, and Sure says that one of them does. There are none if they are not on this machine.
	Files []project.Path
	Sure  bool
	// Digest changes with them. It is empty if there are none.
	Digest string
	// IsOwn says that whoever has the project has them too, and IsCore that they are ansible-core's.
	IsOwn, IsCore bool
	// TakesUndefined says that it may be called with an undefined argument.
	TakesUndefined bool
	// Homes are the folders of all playbooks and roles that have plugins, in order.
	Homes []project.Path
	// Problem says why it cannot be used.
	Problem *diag.Diagnostic
}

// Lack is why there is no such plugin.
type Lack struct {
	// Others are the names in the places that were searched.
	Others []string
	// Collection is one that may have it, and is not installed.
	Collection string
}

var pluginKinds = []templar.PluginKind{templar.FilterPlugin, templar.TestPlugin, templar.LookupPlugin}

func folderFor(kind templar.PluginKind) string { return string(kind) + "_plugins" }

// HasTemplatePlugins reports whether the folder of a playbook or a role has filters, tests or lookups.
func HasTemplatePlugins(dir project.Path) bool {
	return slices.ContainsFunc(pluginKinds, func(kind templar.PluginKind) bool { return dir.Join(folderFor(kind)).IsDir() })
}

// corePlugins are those of ansible-core 2.20 that rolec lacks, or has only in part.
var corePlugins = map[templar.PluginKind][]string{
	templar.FilterPlugin: {"urlize"},
	templar.LookupPlugin: {"config", "csvfile", "ini", "random_choice", "url"},
}

type pluginQuestion struct {
	templar.Plugin
	isNative bool
}

type pluginAnswer struct {
	found *Plugin
	lack  Lack
}

// Plugin returns the one that Ansible may take for a name, or nil. If rolec has
// one of that name, it is only for one in no collection, which replaces that.
func (s *Search) Plugin(name templar.Plugin, isNative bool) (*Plugin, Lack) {
	answer := s.plugins.Get(pluginQuestion{name, isNative}, func() pluginAnswer {
		search := pluginSearch{Search: s, kind: name.Kind}
		return pluginAnswer{search.find(name.Name, isNative), search.lack}
	})
	return answer.found, answer.lack
}

// Elsewhere returns a plugin whose files are not on this machine.
func (s *Search) Elsewhere() *Plugin {
	return &Plugin{Homes: slices.DeleteFunc(slices.Concat(s.homes...), func(home project.Path) bool { return !HasTemplatePlugins(home) })}
}

// pluginFolders is folders, less those that do not exist.
func (s *Search) pluginFolders(kind templar.PluginKind) [][]project.Path {
	return s.withPlugins.Get(kind, func() (groups [][]project.Path) {
		configured := map[templar.PluginKind][]project.Path{
			templar.FilterPlugin: s.Config.FilterPath, templar.TestPlugin: s.Config.TestPath, templar.LookupPlugin: s.Config.LookupPath,
		}
		for _, group := range s.folders(folderFor(kind), configured[kind]) {
			if group = slices.DeleteFunc(group, func(dir project.Path) bool { return !dir.IsDir() }); len(group) > 0 {
				groups = append(groups, group)
			}
		}
		return groups
	})
}

type pluginSearch struct {
	*Search
	kind templar.PluginKind
	// unsure collects the files whose names cannot be told by reading.
	unsure []project.Path
	lack   Lack
}

func (s *pluginSearch) find(name string, isNative bool) *Plugin {
	full, isFull := parseName(name)
	if !isFull {
		full = fullName{legacy, name}
	}
	if full.collection == legacy {
		if found := s.inFolders(full.short); found != nil {
			return found
		}
		full.collection = builtin
	}
	if isNative {
		return nil
	} else if found := s.inCollections(full); found != nil || len(s.unsure) == 0 {
		return found
	}
	return s.made(s.unsure, false)
}

// inFolders looks for one that is in no collection.
func (s *pluginSearch) inFolders(short string) *Plugin {
	for _, group := range s.pluginFolders(s.kind) {
		var files []project.Path
		var isSure bool
		for _, dir := range group {
			more, sure := s.definers(dir, short)
			if sure && isSure && !isSame(files[0], more[0]) {
				return &Plugin{Problem: diag.Errorf(diag.Pos{}, "%s and %s both have the %s %s, and Ansible takes whichever it meets first, for every task", files[0], more[0], s.kind, short).
					WithHint("rename or remove one of them")}
			}
			files, isSure = append(files, more...), isSure || sure
		}
		if len(files) > 0 {
			return s.made(slices.Concat(files, s.unsure), isSure)
		}
	}
	return nil
}

// definers lists the files of a folder that have a name, or are likely to.
func (s *pluginSearch) definers(dir project.Path, short string) (files []project.Path, sure bool) {
	for _, file := range dir.Glob("*.py") {
		if !file.IsFile() || stem(file) == "__init__" {
			continue
		}
		table := pysource.Table{Names: []string{stem(file)}, Complete: true}
		if s.kind != templar.LookupPlugin {
			table = s.tableOf(file, s.kind)
		}
		s.lack.Others = append(s.lack.Others, table.Names...)
		if slices.Contains(table.Names, short) {
			files, sure = append(files, file), sure || table.Complete
		} else if !table.Complete {
			s.unsure = append(s.unsure, file)
		}
	}
	return files, sure
}

type tableKey struct {
	file project.Path
	kind templar.PluginKind
}

func (f *Finder) tableOf(file project.Path, kind templar.PluginKind) pysource.Table {
	return f.tables.Get(tableKey{file, kind}, func() pysource.Table {
		source, err := file.Read()
		if err != nil {
			return pysource.Table{}
		} else if kind == templar.TestPlugin {
			return pysource.Read(source.Text).Table("TestModule", "tests")
		}
		return pysource.Read(source.Text).Table("FilterModule", "filters")
	})
}

// inCollections follows a full name to its files.
func (s *pluginSearch) inCollections(name fullName) *Plugin {
	for range maxRedirects {
		if name.collection == builtin && slices.Contains(corePlugins[s.kind], name.short) {
			found := s.Elsewhere()
			found.IsCore = true
			return found
		}
		from := s.source(name.collection)
		if from == nil {
			if core, _ := s.Ansible(); name.collection == builtin {
				return nil
			} else if core == nil {
				return s.Elsewhere() // Nothing here can tell.
			}
			s.lack.Collection = name.collection
			return nil
		}
		next, problem := from.redirect(name.short, string(s.kind))
		if problem != nil {
			return &Plugin{Problem: problem}
		} else if next != "" {
			name = redirected(next)
			continue
		}
		dir, short := from.folderOf(string(s.kind), name.short)
		if name.collection == builtin {
			dir = from.dir.Join("plugins/" + string(s.kind))
		}
		legacyUnsure := len(s.unsure)
		files, sure := s.definers(dir, short)
		if name.collection == builtin {
			s.unsure = s.unsure[:legacyUnsure] // rolec knows all of its names.
		} else if len(files) == 0 {
			files = s.unsure[legacyUnsure:]
		}
		if len(files) == 0 {
			return nil
		}
		found := s.made(files, sure)
		if found.IsOwn = found.IsOwn && from.isOwn; !found.IsOwn {
			found.Digest = from.release() + " " + found.Digest
		}
		return found
	}
	return &Plugin{Problem: diag.Errorf(diag.Pos{}, "the redirects of the %s %s form a circle", s.kind, name).WithHint("mend them in the collection's meta/runtime.yml")}
}

func (s *pluginSearch) made(files []project.Path, sure bool) *Plugin {
	found := s.Elsewhere()
	found.Files, found.Sure = files, sure
	// The digest of an own plugin is part of the question, so no file that another machine lacks may go into it.
	if found.IsOwn = !files[0].IsPrivate(); found.IsOwn {
		files = slices.DeleteFunc(slices.Clone(files), project.Path.IsPrivate)
	}
	texts := lists.Map(files, func(file project.Path) string {
		if source, err := file.Read(); err == nil {
			return source.Text
		}
		return ""
	})
	found.TakesUndefined = strings.Contains(strings.Join(texts, ""), "accept_args_markers")
	found.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", slices.Compact(texts))))[:16]
	return found
}

// IsInstalled reports whether a file is in a collection that ansible-galaxy has put there.
func IsInstalled(file project.Path) bool {
	for dir := file.Dir(); dir != dir.Dir(); dir = dir.Dir() {
		if dir.Dir().Dir().Base() == "ansible_collections" {
			return dir.Join("MANIFEST.json").IsFile() || !dir.IsInProject()
		}
	}
	return false
}
