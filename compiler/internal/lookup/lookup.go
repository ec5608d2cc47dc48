// Package lookup holds the lookup plugins, which also serve the with_* loops.
// They read the project and the variables, and never run or connect to anything.
package lookup

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Context is what a lookup may ask of the task that uses it.
type Context interface {
	Variable(name string) (value.Value, bool)
	Names() []string
	// SearchPath and Find look for files of a kind, such as "templates".
	SearchPath(folder string) []project.Path
	Find(folder, name string) (project.Path, error)
	// Need is Find for a file that must be there. In a review, a private one need not.
	Need(folder, name string) (project.Path, error)
	// See is as in module.Controller.
	See(path project.Path, aspect string, see func() string) (seen string, withheld value.Value)
	// IsListedLive reports whether the rollout makes or fills a folder. GlobLive then gives the files that match when the task comes.
	IsListedLive(folder project.Path) bool
	GlobLive([]Glob) value.Value
	// Content returns the bytes of a file, as a string that is withheld if they are.
	Content(file project.Path, decrypt bool) (value.Value, error)
	// Mark notes that the task depends on a secret. Withhold does so too, and
	// returns what stands for a secret that is missing, or that Redacts forbids to read.
	Mark(name string)
	Withhold(name, fingerprint string) value.Value
	Redacts() bool
	// Withholds says that the environment is withheld too.
	Withholds() bool
	// Sealed is as in templar.Scope.
	Sealed(name string) value.Value
	// Folder is the kind of file that the task's module reads.
	Folder() string
	// Likely returns a pattern for what a run-time part of a file's name can be expected to be.
	Likely(text ir.Expr) string
	// CanTake reports whether a file may be of use to the task. A playbook is not, for one.
	CanTake(file project.Path) bool
	RenderWith(template project.Path, options module.TemplateOptions, vars map[string]value.Value) (value.Value, error)
	Getenv(name string) (string, bool)
	MatchHosts(patterns ...string) ([]*inventory.Host, error)
	// DeclarePassword returns a password's file, and asks for it to be made before the next compilation.
	DeclarePassword(name string, spec ir.PasswordSpec, pos diag.Pos) (project.Path, error)
	Warn(*diag.Diagnostic)
}

type plugin struct {
	options []string
	run     func(request) (value.Value, error)
}

type request struct {
	Context
	terms   []value.Value
	options *value.Dict
	pos     diag.Pos
}

var plugins = map[string]plugin{
	"file":     {[]string{"lstrip", "rstrip"}, each(readFile)},
	"unvault":  {nil, each(readWhole)},
	"template": {templateOptions, each(renderTemplate)},
	"fileglob": {nil, globFiles},
	"password": {passwordOptions, each(readPassword)},

	"first_found": {[]string{"files", "paths", "skip"}, firstFound},

	"env":                 {[]string{"default"}, each(readEnv)},
	"vars":                {[]string{"default"}, each(readVariable)},
	"varnames":            {nil, variableNames},
	"inventory_hostnames": {nil, hostNames},

	"list":          {nil, func(r request) (value.Value, error) { return value.NewList(r.terms...), nil }},
	"items":         {nil, itemsOf},
	"flattened":     {nil, func(r request) (value.Value, error) { return flatten(r.terms, maxFlatten) }},
	"dict":          {nil, dictItems},
	"indexed_items": {nil, indexedItems},
	"nested":        {nil, nested},
	"cartesian":     {nil, cartesian},
	"together":      {nil, zip},
	"subelements":   {nil, subelements},
	"sequence":      {sequenceOptions, sequence},
}

// prepared are those that "rolec prepare" runs. They are in package plugin.
var prepared = []string{"lines", "pipe", "url"}

// IsPrepared reports whether a short name is one of them.
func IsPrepared(short string) bool { return slices.Contains(prepared, short) }

// Names lists the lookups.
func Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(prepared), maps.Keys(plugins))))
}

// Native returns a name without the collections whose lookups rolec stands in for, and whether it is among Names.
func Native(name string) (short string, isNative bool) {
	for _, collection := range []string{"ansible.builtin.", "ansible.legacy.", "community.general."} {
		name = strings.TrimPrefix(name, collection)
	}
	_, isNative = plugins[name]
	return name, isNative || IsPrepared(name)
}

// Run returns the list of the results of a lookup that is Native, and not prepared.
func Run(call templar.LookupCall, context Context) (value.Value, error) {
	name, _ := Native(call.Name)
	found := plugins[name]
	for _, key := range call.Options.Keys() {
		if option, _ := key.(value.String); !slices.Contains(found.options, string(option)) {
			return nil, value.Refuse("the lookup %s has no option %q", name, option).WithHint("%s", wording.Hint(string(option), found.options, "remove it"))
		}
	}
	// Results differ in their fields by how they end, and their combinations would be too many.
	if slices.Contains(passingMappings, name) && len(call.Terms) > 1 && !slices.ContainsFunc(call.Terms, mayBeNoMapping) {
		return found.run(request{context, call.Terms, call.Options, call.Pos})
	}
	return value.Across(call.Terms, func(terms []value.Value) (value.Value, error) {
		for _, term := range terms {
			_, undefined := term.(value.Undefined)
			if err := value.Fault(term); err != nil && (name != "first_found" || value.IsRaised(err) && !undefined) {
				return nil, err
			}
		}
		keepsTerms := name == "list" || (name == "items" || name == "flattened") && len(terms) > 1
		if slices.ContainsFunc(terms, value.IsSecret) && !keepsTerms {
			return value.Derive(name, value.NewList(terms...), call.Options), nil
		}
		if call.Spread && name != "dict" {
			return overSpread(name, terms[0])
		}
		return found.run(request{context, terms, call.Options, call.Pos})
	})
}

// passingMappings are the lookups that hand on a term that is a mapping, and do not look into it.
var passingMappings = []string{"list", "items", "flattened", "indexed_items"}

func mayBeNoMapping(v value.Value) bool {
	return value.AnySide(v, func(side value.Value) bool {
		_, isMapping := side.(*value.Dict)
		return !isMapping
	})
}

// each makes a plugin that gives one result for each term, a known text.
func each(one func(r request, term string) (value.Value, error)) func(request) (value.Value, error) {
	return func(r request) (value.Value, error) {
		terms, err := knownTexts(r.terms)
		if err != nil {
			return nil, err
		}
		return value.TryListOf(terms, func(term string) (value.Value, error) { return one(r, term) })
	}
}

func knownTexts(terms []value.Value) ([]string, error) {
	return lists.TryMap(terms, func(term value.Value) (string, error) {
		if _, isList := term.(*value.List); isList {
			return "", value.Raise("this lookup takes names, not a list").WithHint("put * before the list")
		}
		return value.KnownText(term, "what a lookup looks for")
	})
}

// option returns an option, or nil.
func (r request) option(name string) value.Value {
	v, _ := r.options.Get(value.String(name))
	return v
}

func (r request) flag(name string, fallback bool) (bool, error) {
	if v := r.option(name); v != nil {
		return value.Boolean(v)
	}
	return fallback, nil
}
