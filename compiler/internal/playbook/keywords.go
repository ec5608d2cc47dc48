package playbook

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Setting is a keyword of which the innermost use wins.
type Setting uint8

// The settings.
const (
	Become Setting = iota
	BecomeFlags
	BecomeUser
	CheckMode
	Connection
	DelegateFacts
	DelegateTo
	Diff
	IgnoreErrors
	IgnoreUnreachable
	NoLog
	Notify
	RunOnce
	Timeout
	// Only a rollout reads the rest.
	AnyErrorsFatal
	BecomeMethod
	Port
	RemoteUser
	Throttle
	settingCount
)

var settingNames = map[string]Setting{
	"become": Become, "become_user": BecomeUser, "check_mode": CheckMode, "connection": Connection,
	"delegate_facts": DelegateFacts, "delegate_to": DelegateTo, "diff": Diff, "ignore_errors": IgnoreErrors, "ignore_unreachable": IgnoreUnreachable,
	"no_log": NoLog, "notify": Notify, "run_once": RunOnce, "become_flags": BecomeFlags, "timeout": Timeout,
	"any_errors_fatal": AnyErrorsFatal, "become_method": BecomeMethod, "port": Port, "remote_user": RemoteUser, "throttle": Throttle,
}

// Settings holds the value of each Setting, or nil. A null overrides what is inherited, as any value does.
type Settings [settingCount]*yaml.Node

// Keywords are what plays, roles, blocks and imports pass on to their tasks.
type Keywords struct {
	Vars                                    yaml.Vars
	When, Tags, Environment, ModuleDefaults []*yaml.Node
	Settings                                Settings
	// Collections are searched for roles and modules. It is nil if the keyword is absent.
	Collections []string
	// Refused holds an error for a module that rolec lacks. It counts only for
	// a task that is not skipped.
	Refused diag.List
}

// inertKeywords say how Ansible reaches, schedules and debugs hosts, which
// changes nothing in what happens on one.
var inertKeywords = []string{"become_exe", "debugger"}

var renamedKeywords = map[string]string{"sudo": "become", "sudo_user": "become_user", "su": "become", "su_user": "become_user"}

// keywordNames lists the keywords that keyword accepts, for hints.
func keywordNames(others ...string) []string {
	return slices.Concat(others, inertKeywords, slices.Sorted(maps.Keys(settingNames)),
		[]string{"vars", "when", "tags", "environment", "module_defaults", "collections"})
}

// keyword stores a pair in k, and reports whether it is one of these keywords.
func (p *parser) keyword(k *Keywords, pair yaml.Pair) bool {
	name, node := pair.Name(), pair.Value
	if current, ok := renamedKeywords[name]; ok {
		p.outdated(pair.Key, name, current)
		name = current
	}
	if setting, ok := settingNames[name]; ok {
		k.Settings[setting] = node
		return true
	}
	switch name {
	case "vars":
		k.Vars = p.vars(node)
	case "when":
		k.When = oneOrMany(node)
	case "tags":
		k.Tags = oneOrMany(node)
	case "environment":
		k.Environment = oneOrMany(node)
	case "module_defaults":
		k.ModuleDefaults = oneOrMany(node)
	case "collections":
		if !node.IsNull() {
			k.Collections = p.collections(node)
		}
	case "always_run":
		p.outdated(pair.Key, "always_run: true", "check_mode: false")
		if on, _ := value.Boolean(node.Plain()); on {
			k.Settings[CheckMode] = yaml.FromValue(value.Bool(false), node.Pos)
		}
	default:
		return slices.Contains(inertKeywords, name)
	}
	return true
}

// Defaults returns the keywords that Ansible's settings put around every play.
func (l *Library) Defaults() Keywords {
	var k Keywords
	for name, node := range l.Config.Keywords {
		(&parser{Library: l}).keyword(&k, yaml.Pair{Key: yaml.FromText(name, node.Pos), Value: node})
	}
	return k
}

// vars reads the vars keyword, which was once allowed to be a list of mappings.
func (p *parser) vars(node *yaml.Node) yaml.Vars {
	vars := yaml.Vars{}
	for _, mapping := range oneOrMany(node) {
		for _, pair := range p.pairs(mapping, "vars") {
			vars[pair.Name()] = pair.Value
		}
	}
	return vars
}
