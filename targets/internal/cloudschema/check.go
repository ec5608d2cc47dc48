// Package cloudschema finds what cloud-init would reject in a cloud-config or a
// network-config. config.go and network.go describe what it takes, and a lab test
// compares the verdicts with those of cloud-init's own validator.
package cloudschema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/targets/internal/document"
)

// KeyWarning is the name that silences a Fault with UnknownModule.
const KeyWarning = "cloud-config-key"

// Fault is a problem with a node. It has no position yet, and quotes no value.
type Fault struct {
	Node    *yaml.Node
	Problem *diag.Diagnostic
	// UnknownModule says that Node is a top-level key, which an image's own module may read.
	UnknownModule bool
}

// Config checks a cloud-config for a platform.
func Config(root *yaml.Node, platform string) []Fault {
	if faults := unreadables(root); len(faults) > 0 || len(root.Content) == 0 {
		return faults
	}
	releases := spanOf(platform)
	faults := releases.check(root, cloudConfig(), "")
	for i, fault := range faults {
		if at := slices.Index(root.Content, fault.Node); at < 0 || at%2 == 1 {
			continue
		}
		faults[i].UnknownModule = true
		if releases.newest == v22 { // Its schema passes over such a key.
			fault.Problem.Severity, fault.Problem.Name = diag.Warning, KeyWarning
		}
		faults[i].Problem = fault.Problem.WithHint("%s", wording.Hint(fault.Node.Value, releases.keysOf(cloudConfig()),
			"remove it; if a module of your image reads it, add "+KeyWarning+" to rolec_ignore_warnings"))
	}
	return faults
}

// Network checks a network-config, with no key "network" around it, for a platform.
func Network(root *yaml.Node, platform string) []Fault {
	version := document.Get(root, "version")
	switch faults := unreadables(root); {
	case len(faults) > 0 || version == nil:
		return faults
	case version.Value == "2":
		return spanOf(platform).check(root, networkV2(), "")
	case spanOf(platform).newest == v22: // It holds a network-config to no schema.
		return nil
	}
	return spanOf(platform).check(root, networkV1(), "")
}

// unreadables finds what would make cloud-init drop the whole document.
func unreadables(node *yaml.Node) (faults []Fault) {
	const outcome = "cloud-init cannot read this %s, and would ignore the whole file"
	if kindOf(node) == unreadable {
		if node.Style&yaml.TaggedStyle != 0 {
			return fault(node, "remove the tag, or correct its value", outcome, "tag")
		}
		return fault(node, "put it in quotes", outcome, "value")
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind != yaml.ScalarNode {
			faults = append(faults, fault(child, "a key cannot be a list or a mapping; put it in quotes", outcome, "key")...)
		} else {
			faults = append(faults, unreadables(child)...)
		}
	}
	return faults
}

// fault takes only words of the description, so that its message can hold no secret.
func fault(node *yaml.Node, remedy, format string, words ...any) []Fault {
	problem := diag.Errorf(diag.Pos{}, format, words...).WithHint("%s", remedy)
	problem.Public = true
	return []Fault{{Node: node, Problem: problem}}
}

// check returns the faults of a node, whose path is where.
func (r span) check(node *yaml.Node, s shape, where string) []Fault {
	kind := kindOf(node)
	var best []Fault
	choices := r.choicesOf(s)
	for _, choice := range choices {
		if choice.kinds&kind == 0 || choice.test != nil && !choice.test(node) {
			continue
		}
		faults := r.checkParts(node, choice, where)
		if len(faults) == 0 {
			return nil
		} else if best == nil || len(faults) < len(best) {
			best = faults
		}
	}
	if best != nil {
		return best
	}
	var names []string
	var wanted = unreadable
	for _, choice := range choices {
		wanted |= choice.kinds
		names = lists.AppendNew(names, choice.name)
	}
	if wanted&kind != 0 {
		return fault(node, cmp.Or(s.remedy, "cloud-init takes no other value"), "%s must be %s", where, alternatives(names))
	}
	return fault(node, cmp.Or(s.remedy, remedyFor(kind, wanted)), "%s must be %s, but is %s", where, alternatives(names), kindNames[kind])
}

func remedyFor(found, wanted kind) string {
	switch {
	case found == nullKind:
		return "give it a value, or remove it"
	case found == mappingKind && wanted&textKind != 0:
		return `if this is text, put it in quotes: YAML takes ": " for the start of a value`
	case found != listKind && found != mappingKind && found != textKind && wanted&textKind != 0:
		return "put it in quotes, or cloud-init does not read it as text"
	case found == textKind && wanted&(booleanKind|integerKind) != 0:
		return "write it without quotes; from a variable, use the filter bool or int"
	case wanted&listKind != 0:
		return "start each item with a dash"
	}
	return "see cloud-init's reference for this key"
}

// choicesOf returns the plain shapes that s stands for in these releases.
func (r span) choicesOf(s shape) (plain []shape) {
	if !r.has(s) {
		return nil
	} else if s.choices == nil {
		return []shape{s}
	}
	for _, choice := range s.choices {
		plain = append(plain, r.choicesOf(choice)...)
	}
	return plain
}

func (r span) checkParts(node *yaml.Node, s shape, where string) []Fault {
	switch {
	case s.variants != nil:
		name := document.Get(node, "type")
		if name == nil {
			return fault(node, "add it", "%s needs the key type", where)
		}
		if faults := r.check(name, word(strings.Join(slices.Sorted(maps.Keys(s.variants)), " ")), where+".type"); faults != nil {
			return faults
		}
		return r.check(node, s.variants[name.Value], where)
	case s.kinds == listKind:
		return r.checkList(node, s, where)
	case s.kinds == mappingKind:
		return r.checkMapping(node, s, where)
	}
	return nil
}

func checkSize(node *yaml.Node, size int, s shape, where string) []Fault {
	switch {
	case size == 0 && s.fewest > 0:
		return fault(node, "leave it out when there is nothing to put in it", "%s cannot be empty", where)
	case size < s.fewest:
		return fault(node, "add what is missing", "%s needs %s", where, wording.Count(s.fewest, "item"))
	case size > s.most && s.most > 0:
		return fault(node.Content[s.most], "remove the rest", "%s takes at most %s", where, wording.Count(s.most, "item"))
	}
	return nil
}

func (r span) checkList(list *yaml.Node, s shape, where string) []Fault {
	faults := checkSize(list, len(list.Content), s, where)
	seen := map[string]bool{}
	for _, item := range list.Content {
		faults = append(faults, r.check(item, *s.each, where+"[]")...)
		if s.distinct && IsText(item) {
			if seen[item.Value] {
				faults = append(faults, fault(item, "remove one of the two; the snippets' lists are joined", "%s has this item twice", where)...)
			}
			seen[item.Value] = true
		}
	}
	return faults
}

func (r span) checkMapping(mapping *yaml.Node, s shape, where string) []Fault {
	subject, prefix := cmp.Or(where, "the top level"), strings.TrimPrefix(where+".", ".")
	faults := checkSize(mapping, len(mapping.Content)/2, s, subject)
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		known, isKnown := s.keys[key.Value]
		switch {
		case isKnown && r.has(known):
			faults = append(faults, r.check(value, known, prefix+key.Value)...)
		case s.each == nil && isKnown:
			faults = append(faults, fault(key, "remove it, or see rolec_platform", "this platform's cloud-init does not have the key %s", prefix+key.Value)...)
		case s.each == nil:
			faults = append(faults, r.unknownKey(key, s, where))
		default:
			if s.otherKey != nil {
				faults = append(faults, r.check(key, *s.otherKey, "a key of "+subject)...)
			}
			faults = append(faults, r.check(value, *s.each, prefix+"*")...)
		}
	}
	present := func(group []string) []string {
		return slices.DeleteFunc(slices.Clone(group), func(key string) bool { return document.Get(mapping, key) == nil })
	}
	for _, group := range s.required {
		if len(present(group)) == 0 {
			faults = append(faults, fault(mapping, "add it", "%s needs the key %s", subject, alternatives(group))...)
		}
	}
	for _, group := range s.exclusive {
		if keys := present(group); len(keys) > 1 {
			faults = append(faults, fault(document.Get(mapping, keys[1]), "keep one of them", "%s cannot have both %s and %s", subject, keys[0], keys[1])...)
		}
	}
	return faults
}

// unknownKey is the one fault that quotes the user's text.
func (r span) unknownKey(key *yaml.Node, s shape, where string) Fault {
	problem := diag.Errorf(diag.Pos{}, "cloud-init does not know the key %q", key.Value)
	if where != "" {
		problem = diag.Errorf(diag.Pos{}, "cloud-init does not know the key %q in %s", key.Value, where)
	}
	return Fault{Node: key, Problem: problem.WithHint("%s", wording.Hint(key.Value, r.keysOf(s), "remove it, or check its indentation"))}
}

func (r span) keysOf(s shape) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(s.keys)), func(key string) bool { return !r.has(s.keys[key]) })
}
