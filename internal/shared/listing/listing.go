// Package listing is what an inventory script or plugin adds to an inventory, in the form that
// "rolec prepare" records and the compiler reads.
//
// A variable's value is JSON, in which text is a template. An object with one of the keys
// below stands for something else.
package listing

import (
	"bytes"
	"encoding/json"

	"github.com/rolec/rolec/internal/base/lists"
)

// The keys that mark a value. The first two are Ansible's.
const (
	// Unsafe has text that is no template, and Vault text that is encrypted.
	Unsafe = "__ansible_unsafe"
	Vault  = "__ansible_vault"
	// Secret has a secret's name. The key SecretValue beside it is left out of a public listing.
	Secret      = "__rolec_secret"
	SecretValue = "value"
	// KeyPrefix starts a key that is no text. Its JSON follows.
	KeyPrefix = "__rolec_key "
)

// Listing has its groups and hosts in order of first mention.
type Listing struct {
	Groups []Group `json:"groups,omitempty"`
	Hosts  []Host  `json:"hosts,omitempty"`
	// HasSecrets says that a build needs more than the public listing.
	HasSecrets bool `json:"has_secrets,omitempty"`
}

// Group is a new group, or what is added to one.
type Group struct {
	Name     string   `json:"name"`
	Children []string `json:"children,omitempty"`
	Hosts    []string `json:"hosts,omitempty"`
	Vars     Vars     `json:"vars,omitempty"`
}

// Host is a new host, or the variables that are added to one.
type Host struct {
	Name string `json:"name"`
	Vars Vars   `json:"vars,omitempty"`
}

// Value is JSON.
type Value = json.RawMessage

// Vars are variables by name.
type Vars map[string]Value

// Encode returns a value's JSON, with no more escapes than JSON needs.
func Encode[T any](value T) Value {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // All that is encoded was JSON before.
	}
	return bytes.TrimSpace(out.Bytes())
}

// Canonical returns the listing's JSON, which is the same however that was spelled when it was read.
func (l Listing) Canonical() Value {
	return Encode(l.rewritten(func(_ string, value Value) Value { return canonical(value) }))
}

func canonical(value Value) Value {
	if members, isObject := AsObject(value); isObject {
		return members.mapped(canonical)
	} else if items, isList := AsList(value); isList {
		return Encode(lists.Map(items, canonical))
	} else if text, isText := AsText(value); isText {
		return Encode(text)
	}
	return value
}

// Equal reports whether two listings say the same.
func (l Listing) Equal(other Listing) bool { return bytes.Equal(l.Canonical(), other.Canonical()) }

// rewritten returns the listing with another value for each variable.
func (l Listing) rewritten(rewrite func(name string, value Value) Value) Listing {
	out := Listing{HasSecrets: l.HasSecrets}
	for _, group := range l.Groups {
		group.Vars = group.Vars.rewritten(rewrite)
		out.Groups = append(out.Groups, group)
	}
	for _, host := range l.Hosts {
		out.Hosts = append(out.Hosts, Host{host.Name, host.Vars.rewritten(rewrite)})
	}
	return out
}

func (v Vars) rewritten(rewrite func(name string, value Value) Value) Vars {
	out := Vars{}
	for name, value := range v {
		out[name] = rewrite(name, value)
	}
	return out
}
