package inventory

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/listing"
)

// This file says what a plugin can see. Any may look at the sources before it, as constructed
// does, so they are part of its question. Its answer has only what it has added to them.

// earlier is a source that has been read.
type earlier struct {
	answers.EarlierSource
	// file is not set for a list of hosts.
	file project.Path
	// text is what it says, less any secrets that are kept apart.
	text string
}

// view is what a plugin can see.
type view struct {
	vars []listing.Vars
	// public has the texts that it comes from, as far as a review has them.
	public   []string
	hasVault bool
}

// readPlugin asks for a source that Ansible reads. config is nil unless it is YAML that names its plugin.
func (b *builder) readPlugin(file project.Path, source *diag.Source, config *yaml.Node) {
	if b.incomplete || b.problems.HasErrors() { // Its question cannot be told.
		b.incomplete = true
		return
	}
	seen := b.earlierView()
	name, _ := config.Get("plugin").Text()
	if code, isOwn := b.prepared.PluginFile(name); isOwn {
		seen.addText(code)
	}
	if option := config.Get("use_vars_plugins"); !option.IsNull() {
		if on, err := value.Boolean(option.Plain()); on || err != nil {
			b.seeVarsFolders(seen)
		}
	}
	options, _ := yaml.VarsIn(config) // It is a mapping, or nil.
	delete(options, "compose")
	extra := b.extraVarsFor(source.Text, seen.vars)
	seen.vars = append(seen.vars, extra)
	seen.public = append(seen.public, fmt.Sprint(b.settings.MergesMappings))

	plugin := &answers.InventoryPlugin{
		Before:    lists.Map(b.before, func(e earlier) answers.EarlierSource { return e.EarlierSource }),
		ExtraVars: extra, Recipe: recipeOf(config),
	}
	plugin.Recipe.Seen, plugin.Recipe.Options = seen.vars, listed(options)
	all := listing.Encode(append(seen.vars, plugin.Recipe.Options))
	if !b.prepared.Redact && (seen.hasVault || bytes.Contains(all, []byte(listing.Vault))) {
		plugin.Passwords = b.loader.Keyring.Passwords()
	}
	b.readPrepared(file, b.subjectOf(file, extra), given{digest(source.Text), digest(seen.public...)}, plugin, digest(string(all)))
}

func (b *builder) earlierView() *view {
	seen := &view{public: lists.Map(b.before, func(e earlier) string { return e.text })}
	for _, group := range b.groups {
		seen.vars = append(seen.vars, listed(group.vars))
	}
	for _, host := range b.hosts {
		vars := listed(host.vars)
		delete(vars, "inventory_file") // These differ among machines.
		delete(vars, "inventory_dir")
		seen.vars = append(seen.vars, vars)
	}
	return seen
}

// seeVarsFolders adds the group_vars and host_vars beside the earlier sources.
func (b *builder) seeVarsFolders(seen *view) {
	var folders lists.Set[project.Path]
	for _, e := range b.before {
		if e.file != (project.Path{}) {
			folders.Add(e.file.Dir().Join("group_vars"), e.file.Dir().Join("host_vars"))
		}
	}
	for _, folder := range folders.Items {
		if !folder.IsDir() {
			continue
		}
		files, err := yaml.FilesUnder(folder, func(project.Path) bool { return true })
		b.problems.Add(err)
		for _, file := range files {
			if !file.IsPrivate() {
				seen.public = append(seen.public, file.Abs()[len(folder.Dir().Abs()):])
			}
			seen.addText(file)
			vars, _ := b.loader.Vars(file) // Its problems are those of the hosts that use it.
			seen.vars = append(seen.vars, listed(vars))
		}
	}
}

func (seen *view) addText(file project.Path) {
	if source, err := file.Read(); err == nil {
		seen.hasVault = seen.hasVault || vault.Is(source.Text)
		if !file.IsPrivate() {
			seen.public = append(seen.public, source.Text)
		}
	}
}

// extraVarsFor returns the extra variables that a plugin's file may lead to. The others
// are kept from it, or else each -e would call for an answer of its own.
func (b *builder) extraVarsFor(text string, seen []listing.Vars) listing.Vars {
	extra := listed(b.prepared.ExtraVars)
	if len(extra) == 0 {
		return extra
	}
	var names lists.Set[string]
	names.Add(listing.Names(text)...)
	for i := 0; i < len(names.Items); i++ { //nolint:intrange // The list grows meanwhile.
		for _, vars := range slices.Concat(seen, []listing.Vars{extra}) {
			if definition := string(vars[names.Items[i]]); listing.HasTemplate(definition) {
				names.Add(listing.Names(definition)...)
			}
		}
	}
	maps.DeleteFunc(extra, func(name string, _ listing.Value) bool { return !names.Has(name) })
	return extra
}

// subjectOf tells apart the uses of a plugin's file that each keep an answer, as after the sources of two sites.
func (b *builder) subjectOf(file project.Path, extra listing.Vars) string {
	var uses []string
	if b.before != nil {
		uses = append(uses, "after "+strings.Join(lists.Map(b.before, func(e earlier) string {
			if e.file == (project.Path{}) {
				return "a list"
			}
			return b.nameOf(e.file)
		}), ", "))
	}
	// A review may not even know the names in a secret file.
	extra = maps.Clone(extra)
	maps.DeleteFunc(extra, func(name string, _ listing.Value) bool { return b.prepared.ExtraVars[name].Secret != "" })
	if len(extra) > 0 {
		uses = append(uses, fmt.Sprintf("with the extra variables %.6x", sha256.Sum256(listing.Encode(extra.Marked().Public()))))
	}
	return strings.Join(append([]string{b.nameOf(file)}, uses...), " : ")
}

// recipeOf reads the options that all plugins which construct variables and groups have in common.
func recipeOf(config *yaml.Node) listing.Recipe {
	recipe := listing.Recipe{Compose: map[string]string{}}
	if compose := config.Get("compose"); compose != nil {
		for _, pair := range compose.Pairs {
			recipe.Compose[pair.Name()] = pair.Value.Raw
		}
	}
	if keyed := config.Get("keyed_groups"); keyed != nil {
		for _, entry := range keyed.Items {
			key, _ := entry.Get("key").Text()
			recipe.Keys = append(recipe.Keys, key)
			if parent, _ := entry.Get("parent_group").Text(); listing.HasTemplate(parent) {
				recipe.Keys = append(recipe.Keys, parent)
			}
		}
	}
	return recipe
}
