package inventory

import (
	"encoding/json"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/listing"
)

// addListing adds what a script or a plugin has listed. Its names have no ranges and no ports.
func (b *builder) addListing(l listing.Listing, isScript bool, pos diag.Pos) {
	for _, group := range l.Groups {
		b.group(group.Name, pos)
	}
	for _, listed := range l.Hosts {
		host, namesake := b.host(listed.Name, "", pos), b.groupNamed[listed.Name]
		if host == nil {
			return
		}
		if !isScript || namesake == nil {
			b.loader.SetAll(host.vars, varsOf(listed.Vars, pos))
		}
	}
	for _, listed := range l.Groups {
		group := b.groupNamed[listed.Name]
		for _, child := range listed.Children {
			b.addChild(group, b.group(child, pos), pos)
		}
		for _, name := range listed.Hosts {
			b.addHost(name, "", group, pos)
		}
		b.setGroupVars(group, varsOf(listed.Vars, pos))
	}
	for _, listed := range l.Hosts {
		if namesake := b.groupNamed[listed.Name]; isScript && namesake != nil { // Ansible takes the name for the group's.
			b.setGroupVars(namesake, varsOf(listed.Vars, pos))
		}
	}
}

func (b *builder) setGroupVars(group *Group, vars yaml.Vars) {
	for name, node := range vars {
		b.setGroupVar(group, name, node)
	}
}

func varsOf(listed listing.Vars, pos diag.Pos) yaml.Vars {
	vars := yaml.Vars{}
	for name, encoded := range listed {
		vars[name] = nodeOf(encoded, pos, 0)
	}
	return vars
}

func nodeOf(encoded listing.Value, pos diag.Pos, depth int) *yaml.Node {
	if depth > yaml.MaxDepth {
		return refused(pos, "this inventory has a value that is nested deeper than the limit of %d", yaml.MaxDepth)
	}
	inner := func(item listing.Value) *yaml.Node { return nodeOf(item, pos, depth+1) }
	members, isObject := listing.AsObject(encoded)
	if text, isText := listing.AsText(encoded); isText {
		node := yaml.FromValue(value.String(text), pos)
		node.Unsafe = isObject
		return node
	} else if items, isList := listing.AsList(encoded); isList {
		return &yaml.Node{Kind: yaml.Sequence, Pos: pos, Items: lists.Map(items, inner)}
	} else if !isObject {
		return scalarOf(string(encoded), pos)
	}
	if name, isSecret := listing.AsText(members.Get(listing.Secret)); isSecret {
		node := &yaml.Node{Pos: pos, Value: value.Secret(name, "")}
		if known := members.Get(listing.SecretValue); known != nil {
			node = inner(known)
		}
		node.Secret = name
		return node
	} else if sealed, isVault := listing.AsText(members.Get(listing.Vault)); isVault {
		node := refused(pos, "a value encrypted with ansible-vault cannot stand here")
		node.Raw, node.Encrypted = sealed, true
		return node
	}
	node := &yaml.Node{Kind: yaml.Mapping, Pos: pos}
	for _, member := range members {
		key := literalText(member.Key, pos)
		if spelled, isOther := strings.CutPrefix(member.Key, listing.KeyPrefix); isOther {
			key = scalarOf(spelled, pos)
		}
		node.Pairs = append(node.Pairs, yaml.Pair{Key: key, Value: inner(member.Value)})
	}
	return node
}

// scalarOf reads the JSON of a number, a boolean or null.
func scalarOf(text string, pos diag.Pos) *yaml.Node {
	list, _ := yaml.Parse(&diag.Source{Text: "[" + text + "]"})
	if list == nil || len(list.Items) != 1 || list.Items[0].Kind != yaml.Scalar {
		return refused(pos, "this inventory has a number or a key that rolec cannot hold")
	}
	return yaml.FromValue(list.Items[0].Value, pos)
}

func refused(pos diag.Pos, format string, args ...any) *yaml.Node {
	return &yaml.Node{Pos: pos, Value: value.Invalid{Err: value.At(pos, value.Refuse(format, args...))}}
}

// listed is the reverse of varsOf. It leaves out what stands for a sealed file.
func listed(vars yaml.Vars) listing.Vars {
	out := listing.Vars{}
	for name, node := range vars {
		if !yaml.IsSealed(name) {
			out[name] = encoded(node)
		}
	}
	return out
}

func encoded(node *yaml.Node) listing.Value {
	out := listing.Value("null")
	text, isText := node.Text()
	switch {
	case node == nil:
		return out
	case node.Encrypted:
		out = listing.Object{{Key: listing.Vault, Value: listing.Encode(strings.TrimSpace(node.Raw))}}.JSON()
	case node.Kind == yaml.Sequence:
		out = listing.Encode(lists.Map(node.Items, encoded))
	case node.Kind == yaml.Mapping:
		out = listing.Object(lists.Map(node.Pairs, func(pair yaml.Pair) listing.Member {
			return listing.Member{Key: pair.Name(), Value: encoded(pair.Value)}
		})).JSON()
	case isText && node.Unsafe:
		out = listing.Object{{Key: listing.Unsafe, Value: listing.Encode(text)}}.JSON()
	case isText:
		out = listing.Encode(text)
	default:
		spelled, _ := value.Repr(node.Value) // What has none, or is no JSON, counts as null.
		if spelled = strings.ToLower(spelled); json.Valid([]byte(spelled)) {
			out = listing.Value(spelled)
		}
	}
	if node.Secret != "" && node.Kind == yaml.Scalar {
		return listing.AsSecret(node.Secret, out)
	}
	return out
}
