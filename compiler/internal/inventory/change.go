package inventory

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
)

// Change is what a group_by or an add_host task does to the inventory.
type Change struct {
	Pos diag.Pos
	// Member is the host of a group_by. It joins Groups, which become children of Parents.
	Member *Host
	// Name is the host of an add_host, which may be new. It joins Groups, and gets Vars.
	Name            string
	Groups, Parents []string
	// Vars are known data, and no templates.
	Vars *value.Dict
	// Secrets has, for each of them that depends on secrets, their names.
	Secrets map[string]string
}

// Equal reports whether two changes do the same.
func (c Change) Equal(other Change) bool {
	return c.Pos == other.Pos && c.Member == other.Member && c.Name == other.Name &&
		slices.Equal(c.Groups, other.Groups) && slices.Equal(c.Parents, other.Parents) &&
		(c.Vars == other.Vars || c.Vars != nil && other.Vars != nil && sameData(c.Vars, other.Vars))
}

func sameData(a, b value.Value) bool {
	return value.Fingerprint("", a) == value.Fingerprint("", b)
}

// SplitPort parts a name such as "web:2222". The port is 0 if there is none.
func SplitPort(entry string) (name string, port int) {
	host, number, ok := parseAddress(entry)
	if !ok || strings.Contains(host, "[") {
		return entry, 0
	}
	port, _ = strconv.Atoi(number)
	return host, port
}

// Changed returns the inventory after some changes, and whether each made a
// difference. A name stands for the same Host in all the inventories that come
// of one Load, so only one call may run at a time.
func (inv *Inventory) Changed(changes []Change) (*Inventory, []bool, diag.List) {
	b := inv.reopen()
	altered := lists.Map(changes, b.apply)
	b.adoptGroups()
	b.measureDepths()
	b.ungrouped.members = slices.DeleteFunc(slices.Clone(b.ungrouped.members), func(host *Host) bool {
		return !slices.Contains(b.entry(host).groups, b.ungrouped.Name)
	})
	return b.Inventory, altered, b.problems
}

// reopen returns a builder that starts from a copy of the inventory.
func (inv *Inventory) reopen() *builder {
	b := &builder{links: map[link]diag.Pos{}, Inventory: &Inventory{
		loader: inv.loader, settings: inv.settings, dirs: inv.dirs, localhost: inv.localhost, added: inv.added,
		hosts: slices.Clip(inv.hosts), hostNamed: maps.Clone(inv.hostNamed), groupNamed: map[string]*Group{},
		rewritten: map[*Host]entry{},
	}}
	maps.Copy(b.rewritten, inv.rewritten)
	for _, old := range inv.groups {
		group := &Group{Name: old.Name, pos: old.pos, vars: old.vars, priority: old.priority, members: slices.Clip(old.members)}
		group.hosts = sync.OnceValue(group.collectHosts)
		b.groupNamed[group.Name], b.groups = group, append(b.groups, group)
	}
	b.all, b.ungrouped = b.groupNamed[inv.all.Name], b.groupNamed[inv.ungrouped.Name]
	for _, old := range inv.groups {
		for _, child := range old.children {
			b.addChild(b.groupNamed[old.Name], b.groupNamed[child.Name], child.pos)
		}
	}
	return b
}

func (b *builder) apply(change Change) (altered bool) {
	host := change.Member
	if host == nil {
		host, altered = b.hostToAdd(change)
		if host == nil {
			return false
		}
	}
	links, current := len(b.links), b.entry(host)
	for _, name := range change.Groups {
		group := b.group(name, change.Pos)
		for _, parent := range change.Parents {
			b.addChild(b.group(parent, change.Pos), group, change.Pos)
		}
		// To group_by, a host is in a group also by way of the group's children.
		if slices.Contains(current.groups, name) || change.Member != nil && b.IsIn(host, name) {
			continue
		}
		altered, current.groups = true, append(slices.Clip(current.groups), name)
		if host.Implicit || b.hostNamed[host.Name] == host { // AnyMember's are never listed.
			group.members = append(group.members, host)
		}
	}
	if slices.ContainsFunc(current.groups, b.isOwnGroup) {
		current.groups = slices.DeleteFunc(slices.Clone(current.groups), func(name string) bool { return name == b.ungrouped.Name })
	} else if !slices.Contains(current.groups, b.ungrouped.Name) {
		current.groups, b.ungrouped.members = append(slices.Clip(current.groups), b.ungrouped.Name), append(b.ungrouped.members, host)
	}
	if change.Vars != nil {
		current.vars = maps.Clone(current.vars)
		for key, v := range change.Vars.All() {
			name := string(key.(value.String))
			old, isSet := current.vars[name]
			node := literal(v, change.Pos)
			node.Secret = change.Secrets[name]
			b.loader.Set(current.vars, name, node)
			altered = altered || !isSet || !sameData(old.Plain(), current.vars[name].Plain())
		}
	}
	b.rewritten[host] = current
	return altered || len(b.links) > links
}

// hostToAdd returns the host that an add_host names, or nil after reporting an error.
func (b *builder) hostToAdd(change Change) (host *Host, isNew bool) {
	if host := b.hostNamed[change.Name]; host != nil {
		return host, false
	} else if isLocal(change.Name) {
		b.report(diag.Errorf(change.Pos, "add_host cannot make a host of %s, the machine that compiles", change.Name).
			WithHint("list it in the inventory if it is to have a script, or use group_by"))
		return nil, false
	} else if !b.hasRoomFor(change.Name, change.Pos) {
		return nil, false
	}
	host = b.added[change.Name]
	if host == nil {
		none := yaml.FromValue(value.None{}, change.Pos)
		host = &Host{Name: change.Name, Pos: change.Pos, entry: entry{groups: []string{b.all.Name}, vars: yaml.Vars{"inventory_file": none, "inventory_dir": none}}}
		b.added[host.Name] = host
	}
	b.hostNamed[host.Name], b.hosts, b.all.members = host, append(b.hosts, host), append(b.all.members, host)
	return host, true
}

// literal returns a node for data in which no text is a template.
func literal(v value.Value, pos diag.Pos) *yaml.Node {
	var protect func(*yaml.Node) *yaml.Node
	protect = func(node *yaml.Node) *yaml.Node {
		node.Unsafe = true
		for _, item := range node.Items {
			protect(item)
		}
		for _, pair := range node.Pairs {
			protect(pair.Key)
			protect(pair.Value)
		}
		return node
	}
	return protect(yaml.FromValue(v, pos))
}
