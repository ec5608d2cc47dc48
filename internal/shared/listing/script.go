package listing

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/rolec/rolec/internal/base/lists"
)

// FromScript returns what an inventory script lists. run gives what it prints for some arguments.
// No error quotes a value, as that may be a secret.
func FromScript(run func(arguments ...string) ([]byte, error)) (Listing, error) {
	ask := func(arguments ...string) (Object, error) {
		printed, err := run(arguments...)
		if err != nil {
			return nil, err
		}
		return parse(printed, "what it prints for "+arguments[0])
	}
	top, err := ask("--list")
	if err != nil {
		return Listing{}, err
	}
	l, err := groupsOf(top)
	if err != nil {
		return Listing{}, err
	}
	known, hasMeta, err := hostVarsOf(top)
	if err != nil {
		return Listing{}, err
	}
	for i, host := range l.Hosts {
		var vars Object
		if !hasMeta {
			vars, err = ask("--host", host.Name)
		} else if given := known[host.Name]; given != nil {
			vars, err = object(given, fmt.Sprintf("the entry for %q in _meta.hostvars", host.Name))
		}
		if err != nil {
			return Listing{}, err
		}
		l.Hosts[i].Vars = vars.vars()
	}
	return l, nil
}

func parse(printed []byte, what string) (Object, error) {
	var value Value
	err := json.Unmarshal(printed, &value)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s is not JSON, from byte %d of %d on", what, fault.Offset, len(printed))
	} else if !utf8.Valid(printed) {
		return nil, fmt.Errorf("%s is not UTF-8 text", what)
	}
	return object(value, what)
}

func object(value Value, what string) (Object, error) {
	members, ok := AsObject(value)
	if !ok {
		return nil, fmt.Errorf("%s must be a JSON object", what)
	}
	return members, nil
}

func hostVarsOf(top Object) (byHost Vars, hasMeta bool, err error) {
	if top.Get("_meta") == nil {
		return nil, false, nil
	}
	meta, err := object(top.Get("_meta"), "_meta")
	if err != nil {
		return nil, true, err
	} else if profile, _ := AsText(meta.Get("profile")); profile != "" && profile != "inventory_legacy" {
		return nil, true, errors.New("_meta.profile must be inventory_legacy")
	}
	hosts, err := object(meta.Get("hostvars"), "_meta.hostvars")
	return hosts.vars(), true, err
}

// groupsOf returns the listing, less the variables of its hosts.
func groupsOf(top Object) (Listing, error) {
	var groups, hosts lists.Set[string]
	defined := map[string]Group{}
	for _, member := range top {
		if member.Key == "_meta" {
			continue
		}
		group, err := groupOf(member.Key, member.Value)
		if err != nil {
			return Listing{}, err
		}
		defined[group.Name] = group
		groups.Add(group.Name)
		groups.Add(group.Children...)
		hosts.Add(group.Hosts...)
	}
	var l Listing
	for _, name := range groups.Items {
		group := defined[name]
		group.Name = name
		l.Groups = append(l.Groups, group)
	}
	l.Hosts = lists.Map(hosts.Items, func(name string) Host { return Host{Name: name} })
	return l, nil
}

func groupOf(name string, value Value) (group Group, err error) {
	body, isObject := AsObject(value)
	if name == "" {
		return group, errors.New("the name of a group is empty")
	} else if !isObject {
		body = Object{{"hosts", value}}
	} else if body.Get("hosts") == nil && body.Get("vars") == nil && body.Get("children") == nil {
		// Ansible takes this for the variables of a host that has a group to itself.
		vars := body.vars().rewritten(func(_ string, value Value) Value { return asUnsafe(value) })
		return Group{Name: name, Hosts: []string{name}, Vars: vars}, nil
	}
	group.Name = name
	children := body.Get("children")
	if keyed, ok := AsObject(children); ok {
		children = Encode(lists.Map(keyed, func(child Member) string { return child.Key }))
	}
	if group.Hosts, err = names(body.Get("hosts"), fmt.Sprintf("the hosts of the group %q", name)); err != nil {
		return group, err
	} else if group.Children, err = names(children, fmt.Sprintf("the children of the group %q", name)); err != nil || body.Get("vars") == nil {
		return group, err
	}
	vars, err := object(body.Get("vars"), fmt.Sprintf("the vars of the group %q", name))
	group.Vars = vars.vars()
	return group, err
}

func names(value Value, what string) ([]string, error) {
	items, ok := AsList(value)
	ok = ok || value == nil
	found := lists.Map(items, func(item Value) string {
		name, _ := AsText(item)
		ok = ok && name != ""
		return name
	})
	if !ok {
		return nil, fmt.Errorf("%s must be a list of names", what)
	}
	return found, nil
}

// asUnsafe returns a value in which no text is a template.
func asUnsafe(value Value) Value {
	if text, isText := AsText(value); isText {
		return Object{{Unsafe, Encode(text)}}.JSON()
	} else if items, isList := AsList(value); isList {
		return Encode(lists.Map(items, asUnsafe))
	} else if members, isObject := AsObject(value); isObject && members.Get(Vault) == nil {
		return members.mapped(asUnsafe)
	}
	return value
}
