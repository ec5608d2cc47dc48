package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// This file applies those of Ansible's settings that need more than a line where they count.

// meet reports the settings that matter now that the project does something.
func (l *lowerer) meet(occasion config.Occasion) { l.note(l.Config.On(occasion)) }

// meetCall is meet for all that one call of a module does.
func (r *taskRun) meetCall(args []module.Arg) {
	if r.task.Module.Computes {
		return
	}
	if r.step.Become {
		r.meet(config.Becoming)
	}
	if slices.ContainsFunc(args, module.Arg.IsLabel) {
		r.meet(config.Labelling)
	}
}

// uncachedFact is for a fact that was not gathered. It is nil unless Ansible could have that from a cache.
// A cache can only agree with the platform, and any other fact is an error.
func (s *scope) uncachedFact(name string) value.Value {
	problems := s.Config.On(config.MissingFact)
	if len(problems) == 0 || !facts.IsListed(name) || slices.ContainsFunc(s.gatherings(true), func(g vars.Gathering) bool { return g.Prefix != "" }) {
		return nil
	}
	if s.owner != nil && s.owner == s.host {
		if fact := s.machine.Gather(facts.Request{}, nil, problems[0].Pos).Get(name); value.IsKey(fact) {
			return fact
		}
	}
	return cachedElsewhere(name, problems[0].Pos)
}

func cachedElsewhere(name string, setting diag.Pos) value.Value {
	return value.Invalid{Err: value.Refuse("the fact %q is not gathered, and Ansible may have it from an earlier run", name).
		WithHint("gather facts first: rolec keeps none between runs").WithNote(setting, "the cache is set here")}
}

// wantsFacts reports whether the play begins by gathering facts.
func (l *lowerer) wantsFacts(f frame) bool {
	wants, err := l.scope(f).boolean(l.play.GatherFacts, l.Config.Gathering != config.Explicit)
	l.report(l.play.Pos, err)
	if !wants || l.Config.Gathering == config.Smart && l.gatheredForPlay {
		return false
	}
	l.meet(config.GatheringFacts)
	l.gatheredForPlay = true
	return true
}

// configuredVariable returns what Ansible tells a task of its connection, or nil for another name.
func (s *scope) configuredVariable(name string) value.Value {
	keyword, isKeyword := map[string]playbook.Setting{"ansible_user": playbook.RemoteUser, "ansible_port": playbook.Port}[name]
	if name == "ansible_shell_executable" {
		return value.String(s.Config.Shell.Text)
	} else if node := s.settings[keyword]; isKeyword && node != nil && isLiteral(node) { // A template may read this very variable.
		return node.Value
	}
	return nil
}

// managed returns ansible_managed for the template that a task names so. As in Ansible,
// the setting is a format for Python's str.format, then for strftime, and then a template.
func (s *scope) managed(template string) value.Value {
	setting := s.Config.Managed
	if !strings.ContainsAny(setting.Text, "{}%") { // Every template asks, and a Replacer is slow to make.
		return s.evaluate(yaml.FromValue(value.String(setting.Text), setting.Pos))
	}
	rest := strings.NewReplacer("{{", "", "}}", "", "{file}", "", "%%", "").Replace(setting.Text)
	if strings.ContainsAny(rest, "{}%") {
		return value.Invalid{Err: value.At(setting.Pos, value.Refuse("ansible_managed has a field or a date that would make every build differ").
			WithHint("keep to plain text and {file}; write %%%%, {{ and }} for those characters"))}
	}
	text := strings.NewReplacer("{{", "{", "}}", "}", "{file}", template, "%%", "%").Replace(setting.Text)
	return s.evaluate(yaml.FromValue(value.String(text), setting.Pos))
}
