package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/saved"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
)

const (
	maxNameLength = 255 // of a file's name
	// maxMentions bounds the work that ranges can ask for.
	maxMentions = 20 * MaxHosts
)

// builder gathers what the sources say.
type builder struct {
	*Inventory
	problems  diag.List
	origin    yaml.Vars   // what the hosts of the current file are told about it
	facts     *saved.File // those of the current source
	links     map[link]diag.Pos
	mentions  int
	overLimit bool

	// These serve scripts and plugins.
	root     project.Path
	prepared Prepared
	before   []earlier
}

type link struct{ parent, child *Group }

func newBuilder(loader *yaml.Loader, settings *config.Config) *builder {
	b := &builder{
		Inventory: &Inventory{loader: loader, settings: settings, hostNamed: map[string]*Host{}, groupNamed: map[string]*Group{}, added: map[string]*Host{}},
		links:     map[link]diag.Pos{},
	}
	b.all, b.ungrouped = b.group("all", diag.Pos{}), b.group("ungrouped", diag.Pos{})
	b.addChild(b.all, b.ungrouped, diag.Pos{})
	return b
}

func (b *builder) report(problems ...*diag.Diagnostic) { b.problems = append(b.problems, problems...) }

// oddGroupName matches the names that Ansible can be set to rewrite.
var oddGroupName = regexp.MustCompile(`^\d|[^\pL\pN_]`)

// group returns the group of that name, which it makes if need be.
func (b *builder) group(name string, pos diag.Pos) *Group {
	group := b.groupNamed[name]
	if group == nil {
		if oddGroupName.MatchString(name) {
			b.report(b.settings.On(config.NamingGroupOddly)...)
		}
		group = &Group{Name: name, pos: pos, vars: yaml.Vars{}, priority: 1}
		group.hosts = sync.OnceValue(group.collectHosts)
		b.groupNamed[name], b.groups = group, append(b.groups, group)
	}
	return group
}

func (b *builder) addChild(parent, child *Group, pos diag.Pos) {
	if child == b.all {
		b.report(diag.Errorf(pos, `the group "all" holds every group, so it cannot be a child`).WithHint("remove it"))
	} else if _, linked := b.links[link{parent, child}]; !linked {
		b.links[link{parent, child}] = pos
		parent.children, child.parents = append(parent.children, child), append(child.parents, parent)
	}
}

func (b *builder) setGroupVar(group *Group, name string, node *yaml.Node) {
	if name != "ansible_group_priority" {
		b.loader.Set(group.vars, name, node)
		return
	}
	text, _ := value.KnownText(node.Plain(), name) // anything else is no integer either
	priority, err := strconv.Atoi(text)
	if err != nil {
		b.report(diag.Errorf(node.Pos, "ansible_group_priority must be an integer").WithHint("the default is 1, and the higher wins"))
	}
	group.priority = priority
}

// addHosts adds the hosts that an entry such as web[1:3]:22 stands for.
func (b *builder) addHosts(entry string, group *Group, vars yaml.Vars, pos diag.Pos) {
	if b.overLimit {
		return
	}
	port := ""
	if host, number, ok := parseAddress(entry); ok {
		entry, port = host, number
	}
	names, problem := expand(entry, pos)
	if problem != nil {
		b.report(problem)
	} else if len(names) == 0 {
		b.report(diag.Warnf("empty-range", pos, "%s stands for no host", entry).WithHint("write the lower bound first"))
	}
	for _, name := range names {
		host := b.addHost(name, port, group, pos)
		if host == nil {
			return
		}
		b.loader.SetAll(host.vars, vars)
	}
}

// addHost puts a host in a group. It returns nil after reporting an error.
func (b *builder) addHost(name, port string, group *Group, pos diag.Pos) *Host {
	host := b.host(name, port, pos)
	if host != nil { // Repeats do no harm: whatever reads these lists keeps the first of each.
		host.groups, group.members = append(host.groups, group.Name), append(group.members, host)
	}
	return host
}

// host returns the host of that name, which it makes if need be, or nil after reporting an error.
func (b *builder) host(name, port string, pos diag.Pos) *Host {
	host := b.hostNamed[name]
	if !b.hasRoomFor(name, pos) {
		return nil
	} else if host == nil {
		host = &Host{Name: name, Pos: pos, entry: entry{vars: yaml.Vars{}}}
		maps.Copy(host.vars, b.origin)
		if number, err := strconv.ParseInt(port, 10, 64); err == nil && number != 0 {
			host.vars["ansible_port"] = yaml.FromValue(value.Int(number), pos)
		}
		b.hostNamed[name], b.hosts = host, append(b.hosts, host)
	}
	b.recall(host)
	return host
}

// hasRoomFor counts one mention of a host, and reports why there can be none.
func (b *builder) hasRoomFor(name string, pos diag.Pos) bool {
	b.mentions++
	switch {
	case b.overLimit:
	case b.mentions > maxMentions || b.hostNamed[name] == nil && len(b.hosts) == MaxHosts:
		b.overLimit = true
		b.report(diag.Errorf(pos, "the inventory is over the limit of %d hosts, or %d places in groups", MaxHosts, maxMentions).WithHint("split it"))
	case !isFolderName(name):
		b.report(diag.Errorf(pos, "%q cannot be the name of a host, because a folder of the output takes that name", name).
			WithHint("use at most %d bytes and no slash; an address goes in ansible_host", maxNameLength))
	default:
		return true
	}
	return false
}

func isFolderName(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= maxNameLength &&
		!strings.ContainsAny(name, `/\`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// finish puts every group under "all", and every host in some group below it.
func (b *builder) finish() {
	b.adoptGroups()
	b.measureDepths()
	for _, host := range b.hosts {
		if slices.ContainsFunc(host.groups, b.isOwnGroup) {
			host.groups = slices.DeleteFunc(host.groups, func(name string) bool { return name == b.ungrouped.Name })
		} else {
			host.groups, b.ungrouped.members = append(host.groups, b.ungrouped.Name), append(b.ungrouped.members, host)
		}
		if b.localhost == nil && isLocal(host.Name) {
			b.localhost = host
		}
	}
	b.ungrouped.members = slices.DeleteFunc(b.ungrouped.members, func(host *Host) bool { return !slices.Contains(host.groups, b.ungrouped.Name) })
	if b.localhost == nil {
		b.localhost = &Host{Name: "localhost", Implicit: true, entry: entry{vars: yaml.Vars{"ansible_connection": literalText("local", diag.Pos{})}}}
	}
}

// adoptGroups puts the groups that have no parent under "all".
func (b *builder) adoptGroups() {
	for _, group := range b.groups {
		if group != b.all && group.parents == nil {
			b.addChild(b.all, group, group.pos)
		}
	}
}

// isOwnGroup reports whether a group is one that the user made.
func (b *builder) isOwnGroup(name string) bool { return name != b.all.Name && name != b.ungrouped.Name }

// measureDepths finds each group's longest way up to "all", and reports a cycle.
func (b *builder) measureDepths() {
	placedParents := map[*Group]int{}
	for placed := []*Group{b.all}; len(placed) > 0; placed = placed[1:] {
		parent := placed[0]
		if parent.depth > MaxGroupDepth {
			b.report(diag.Errorf(parent.pos, "groups are nested deeper than the limit of %d", MaxGroupDepth).WithHint("flatten them"))
			return
		}
		for _, child := range parent.children {
			child.depth = max(child.depth, parent.depth+1)
			placedParents[child]++
			if placedParents[child] == len(child.parents) {
				placed = append(placed, child)
			}
		}
	}
	unplaced := func(g *Group) bool { return placedParents[g] < len(g.parents) }
	start := slices.IndexFunc(b.groups, unplaced)
	if start < 0 {
		return
	}
	// An unplaced group has an unplaced parent, so going up comes round.
	var way lists.Set[*Group]
	group := b.groups[start]
	for ; !way.Has(group); group = group.parents[slices.IndexFunc(group.parents, unplaced)] {
		way.Add(group)
	}
	names := []string{group.Name}
	for _, member := range slices.Backward(way.Items[slices.Index(way.Items, group):]) {
		names = append(names, member.Name)
	}
	b.report(diag.Errorf(b.links[link{group, way.Items[len(way.Items)-1]}], "groups hold each other: %s", strings.Join(names, " > ")).
		WithHint("remove one of these children"))
}
