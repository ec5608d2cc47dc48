package artifacts

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/walk"
)

// fetcher is a module of Ansible's that downloads.
type fetcher struct {
	// sources is the option that says what from. The module stays offline if that has only paths and nearby URLs.
	sources string
	// mirror is an option that names its server, and offline lists the settings that keep it from any.
	mirror  string
	offline []setting
}

// setting is an option whose value has a word that starts so.
type setting struct{ option, word string }

// fetchers goes by the last part of a module's name.
var fetchers = map[string]fetcher{
	"pip":            {sources: "name", mirror: "extra_args", offline: []setting{{"extra_args", "--no-index"}}},
	"pipx":           {sources: "source", mirror: "index_url", offline: []setting{{"pip_args", "--no-index"}}},
	"npm":            {sources: "name", mirror: "registry"},
	"yarn":           {sources: "name", mirror: "registry"},
	"pnpm":           {sources: "name"},
	"gem":            {sources: "gem_source", mirror: "repository"},
	"bundler":        {offline: []setting{{"local", "true"}}},
	"composer":       {},
	"cargo":          {sources: "directory"},
	"cpanm":          {sources: "from_path", mirror: "mirror"},
	"snap":           {sources: "name"},
	"flatpak":        {sources: "name"},
	"git":            {sources: "repo"},
	"hg":             {sources: "repo"},
	"subversion":     {sources: "repo"},
	"maven_artifact": {sources: "repository_url"},

	"docker_image":      {offline: []setting{{"source", "load"}, {"source", "local"}}},
	"docker_image_pull": {},
	"podman_image":      {offline: []setting{{"pull", "false"}}},

	// These come here when rolec's own module has declined the task.
	"apt":            {sources: "deb"},
	"dnf":            {sources: "name"},
	"dnf5":           {sources: "name"},
	"apt_repository": {},
	"get_url":        {sources: "url"},
	"uri":            {sources: "url"},
	"authorized_key": {offline: []setting{{"key", "ssh-"}, {"key", "ecdsa-"}}},
}

// downloads reports whether a module looks as if it reaches the network.
func (n *Needs) downloads(m *ir.Module) bool {
	known, ok := fetchers[m.Code.ShortName()]
	if !ok {
		return false
	}
	words := map[string][]string{}
	for _, field := range describe.ModuleArguments(m) {
		words[field.Label] = wordsIn(field.Value)
	}
	for _, off := range append(slices.Clip(known.offline), setting{"state", "absent"}) {
		if slices.ContainsFunc(words[off.option], func(word string) bool { return strings.HasPrefix(word, off.word) }) {
			return false
		}
	}
	isFar := func(url string) bool { return !n.isNearby(url) }
	if mirrors := address.FindAllString(strings.Join(words[known.mirror], " "), -1); mirrors != nil {
		return slices.ContainsFunc(mirrors, isFar)
	}
	return len(words[known.sources]) == 0 || slices.ContainsFunc(words[known.sources], func(source string) bool {
		isPath := strings.HasPrefix(source, "/") || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "file:")
		return !isPath && (!address.MatchString(source) || isFar(address.FindString(source)))
	})
}

// wordsIn returns those of the known parts of an argument, of any shape.
func wordsIn(argument ir.Expr) (words []string) {
	for text := range walk.Parts[ir.Text](argument) {
		words = append(words, strings.FieldsFunc(string(text), func(r rune) bool { return strings.ContainsRune(" \t\n,\"[]", r) })...)
	}
	return words
}
