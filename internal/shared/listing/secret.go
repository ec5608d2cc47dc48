package listing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// Marked returns the listing with each value marked that is a secret by its name or its looks.
func (l Listing) Marked() Listing { return l.marked(nil) }

// marked also marks the texts that have one of some secrets in them.
func (l Listing) marked(known []string) Listing {
	l = l.rewritten(func(name string, value Value) Value {
		return mark(value, name, credential(name), known)
	})
	l.HasSecrets = l.HasSecrets || bytes.Contains(Encode(l), Encode(Secret))
	return l
}

// Marked is as for a Listing.
func (v Vars) Marked() Vars { return Listing{Hosts: []Host{{Vars: v}}}.Marked().Hosts[0].Vars }

// Public returns a marked listing, less the values of its secrets.
func (l Listing) Public() Listing { return l.rewritten(publicPart) }

// Public is as for a Listing.
func (v Vars) Public() Vars { return v.rewritten(publicPart) }

func publicPart(_ string, value Value) Value { return withoutValues(value) }

// AsSecret returns a value that is marked as the secret of that name.
func AsSecret(name string, value Value) Value {
	return Object{{Secret, Encode(name)}, {SecretValue, value}}.JSON()
}

// credential returns a name if it makes secrets of all that is under it.
func credential(name string) string {
	if secrecy.IsCredential(name) || secrecy.IsCredentials(name) {
		return name
	}
	return ""
}

// mark marks the secrets in the value of a variable. under is the nearest name around it that is a credential's.
func mark(value Value, variable, under string, known []string) Value {
	members, isObject := AsObject(value)
	items, isList := AsList(value)
	text, isText := AsText(value)
	switch {
	case members.Get(Secret) != nil && members.Get(SecretValue) != nil && len(members) == 2:
		return value
	case members.Get(Secret) != nil, members.Get(Vault) != nil:
		return AsSecret(cmp.Or(under, variable), value)
	case isList:
		return Encode(lists.Map(items, func(item Value) Value { return mark(item, variable, under, known) }))
	case isObject && !isText:
		marked := slices.Clone(members)
		for i, member := range members {
			if name := secretIn(member.Key, variable, known); name != "" {
				return AsSecret(name, value)
			}
			marked[i].Value = mark(member.Value, variable, cmp.Or(credential(nameOf(member, members)), under), known)
		}
		return marked.JSON()
	case !isText:
		text = string(value)
	}
	if under != "" && secrecy.CouldBeCredential(text) {
		return AsSecret(under, value)
	} else if name := secretIn(text, variable, known); name != "" {
		return AsSecret(name, value)
	}
	return value
}

// nameOf returns a member's key, unless that is "value" and a label beside it names a credential.
func nameOf(member Member, among Object) string {
	if member.Key == "value" {
		for _, label := range secrecy.Labels {
			if name, _ := AsText(among.Get(label)); secrecy.IsCredential(name) {
				return name
			}
		}
	}
	return member.Key
}

// minPart is the length from which a secret is not taken to be in a longer text by chance.
const minPart = 6

// secretIn names the secret that a text shows, if any.
func secretIn(text, variable string, known []string) string {
	shows := func(secret string) bool {
		return text == secret || len(secret) >= minPart && strings.Contains(text, secret)
	}
	if spans := secrecy.Find(text); spans != nil {
		return spans[0].Name
	} else if !secrecy.IsSwitch(text) && slices.ContainsFunc(known, shows) {
		return variable
	} else if secrecy.AssignsCredential(text) {
		return variable
	} else if inner := Value(text); strings.ContainsAny(text, "{[") && json.Valid(inner) && bytes.Contains(mark(inner, variable, "", nil), []byte(Secret)) {
		return variable
	} else if HasTemplate(text) {
		return secrecy.InCode(text)
	}
	return ""
}

func withoutValues(value Value) Value {
	if !bytes.Contains(value, []byte(Secret)) {
		return value
	} else if items, isList := AsList(value); isList {
		return Encode(lists.Map(items, withoutValues))
	}
	members, isObject := AsObject(value)
	if name := members.Get(Secret); name != nil {
		return Object{{Secret, name}}.JSON()
	} else if isObject {
		return members.mapped(withoutValues)
	}
	return value
}
