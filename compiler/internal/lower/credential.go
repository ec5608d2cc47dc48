package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// This file applies package secrecy's rule to variables and texts, and nolog.go to tasks.

// isNamed reports whether the name of a variable, key or option can make its value a secret.
func (s *scope) isNamed(name string) bool {
	return secrecy.IsCredential(name) || secrecy.IsCredentials(name) || s.Secrets.IsNoLog(name)
}

// hidesByName is isNamed, unless a role has declared that the name is no secret.
func (s *scope) hidesByName(name string) bool {
	return s.isNamed(name) && !slices.Contains(*s.public, name)
}

// named returns the value that an evaluation gives to such a name.
func (s *scope) named(name string, evaluate func() value.Value) (v value.Value) {
	s.tracking(func() {
		s.secretly(func() { v = evaluate() })
		if !s.Redact && s.read.Any() { // A real build needs no second mark.
			return
		}
		switch v.(type) {
		case *value.List, *value.Dict:
			if secrecy.IsCredentials(name) && !s.Secrets.IsNoLog(name) {
				v = s.hideItems(name, v)
				return
			}
		}
		if s.Secrets.IsNoLog(name) || secrecy.IsCredential(name) && couldBeCredential(v) {
			v = s.hide(name, v)
		}
	})
	return v
}

func (s *scope) hideItems(name string, container value.Value) value.Value {
	return value.MapItems(container, func(item value.Value) value.Value {
		if couldBeCredential(item) {
			return s.hide(name, item)
		}
		return item
	})
}

func couldBeCredential(v value.Value) bool {
	switch v := v.(type) {
	case value.String:
		return secrecy.CouldBeCredential(string(v))
	case *value.Choice:
		return couldBeCredential(v.Then) || couldBeCredential(v.Else)
	case value.Int, value.Unknown, value.Data:
		return true
	}
	return false
}

// nameOfEntry returns the name that the entry of a mapping goes by. That is its key,
// unless that is "value" and a label beside it names a credential.
func nameOfEntry(key string, label func(key string) string) string {
	if key == "value" {
		for _, other := range secrecy.Labels {
			if name := label(other); len(name) <= maxLabel && secrecy.IsCredential(name) {
				return name
			}
		}
	}
	return key
}

func nameOfPair(mapping *yaml.Node, pair yaml.Pair) string {
	return nameOfEntry(pair.Name(), func(key string) string {
		text, _ := mapping.Get(key).Text()
		return text
	})
}

// entry returns the value of a mapping's entry, which is rendered when it is read.
func (s *scope) entry(mapping *yaml.Node, pair yaml.Pair) value.Value {
	name := nameOfPair(mapping, pair)
	if !s.isNamed(name) {
		return s.lazily(pair.Value)
	}
	return s.deferred(func() value.Value { return s.named(name, func() value.Value { return s.evaluate(pair.Value) }) })
}

// screened applies the rule to all of a finished value, whose mappings and texts an expression may have put together.
func (s *scope) screened(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		return value.Rewrite(v, s.screened)
	case *value.Choice:
		return &value.Choice{If: v.If, Then: s.screened(v.Then), Else: s.screened(v.Else), From: v.From}
	case *value.Dict:
		label := func(key string) string {
			item, _ := v.Get(value.String(key))
			text, _ := item.(value.String)
			return string(text)
		}
		screened := value.NewDict().PartialIf(v)
		for key, item := range v.All() {
			text, _ := key.(value.String)
			if name := nameOfEntry(string(text), label); s.hidesByName(name) {
				item = s.hideAs(name, item)
			}
			screened.Set(key, s.screened(item))
		}
		return screened
	}
	return s.hideWithin(v)
}

// hideAs is named, for a value that the current evaluation has made.
func (s *scope) hideAs(name string, v value.Value) value.Value {
	read := s.read
	return s.named(name, func() value.Value {
		s.mark(read)
		return v
	})
}

// outcomeOf returns what a template has rendered to, with the secrets hidden that are written in it.
func (s *scope) outcomeOf(source string, v value.Value, err error) (value.Value, error) {
	v, err = s.orStandIn(source, v, err)
	if err != nil {
		return v, err
	} else if name := s.inCode.Get(source, func() string { return secrecy.InCode(source) }); name != "" {
		return s.hide(name, v), nil
	}
	return s.hideWithin(v), nil
}

// hideInSnippet applies the rule of names to a snippet that is YAML text, and has placeholders for its other secrets.
func (s *scope) hideInSnippet(text string) string {
	root, _ := yaml.Parse(&diag.Source{Text: text}) // A target says what is wrong with it.
	lines := strings.Split(text, "\n")
	for _, found := range slices.Backward(credentialsIn(root)) {
		hidden, isWithheld := s.hide(found.name, found.Value).(value.Data)
		if !isWithheld {
			continue
		}
		at := found.PosAt(0)
		line := []rune(lines[at.Line-1])
		before := string(line[:min(at.Column-1, len(line))])
		after, isVerbatim := strings.CutPrefix(lines[at.Line-1][len(before):], found.Raw)
		if !isVerbatim {
			return fmt.Sprintf("# what depends on %s\n", s.hide(found.name, value.String(text)).(value.Data).Expr)
		}
		lines[at.Line-1] = fmt.Sprint(before, hidden.Expr, after)
	}
	return strings.Join(lines, "\n")
}

// credential is a scalar that is a secret by its name.
type credential struct {
	*yaml.Node
	name string
}

// credentialsIn lists them in written order, each once.
func credentialsIn(node *yaml.Node) (found []credential) {
	seen := map[*yaml.Node]bool{nil: true}
	for pending := []*yaml.Node{node}; len(pending) > 0; pending = pending[1:] {
		if node := pending[0]; !seen[node] {
			seen[node], pending = true, append(pending, partsOf(node)...)
			for _, pair := range node.Pairs {
				name := nameOfPair(node, pair)
				if secrecy.IsCredential(name) && couldBeCredential(pair.Value.Value) && !strings.Contains(pair.Value.Raw, "<secret ") {
					found = append(found, credential{pair.Value, name})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b credential) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column) })
	return slices.CompactFunc(found, func(a, b credential) bool { return a.Node == b.Node })
}

// noteDeclared learns what a role's argument_specs say is no_log, or is not whatever its name.
func (l *lowerer) noteDeclared(role *activeRole) {
	if role.Specs == nil {
		return
	}
	public := l.publicOptions.Get(role.Specs, func() (public []string) {
		for _, entry := range role.Specs.Pairs {
			public = append(public, l.Secrets.NoteNoLog(entry.Value)...)
		}
		return public
	})
	if len(public) > 0 {
		l.public = new(slices.Concat(*l.public, public))
	}
}
