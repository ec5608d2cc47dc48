// Package facts gives what Ansible's setup module would have gathered. What
// follows from the platform is known at compile time. The rest is found on the
// node, and only if something reads it.
package facts

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/wording"
)

// Prefix turns the name of a fact into the name of its variable.
const Prefix = "ansible_"

// Local is the one fact that has the Prefix in ansible_facts too.
const Local = "local"

// Machine is what the inventory says about a host.
type Machine struct {
	Host     string
	Platform *platform.Platform
	Arch     string
	// Interpreter is ansible_python_interpreter. It is nil for another host.
	Interpreter value.Value
	// Ask, if set, returns a fact that only the machine knows, for another host.
	Ask func(fact string) value.Value
	// Recall is nil unless saved facts count.
	Recall *Recall
	// Delegate says that this is not the host being compiled, but one that a task gathers for.
	Delegate bool
}

// Subset is a part of the facts that gather_subset can leave out.
type Subset string

// The subsets.
const (
	Minimal  Subset = "min"
	Hardware Subset = "hardware"
	Network  Subset = "network"
	Virtual  Subset = "virtual"
)

// finders maps the name of a fact to what finds it. That is nil for a fact of
// Ansible's that rolec does not provide.
type finders map[string]func(*node) value.Value

var subsets = map[Subset][]finders{
	Minimal:  {platformFacts, distributionFacts, systemFacts, accountFacts, unsupported(unsupportedMinimal), unsupported(unsupportedOthers)},
	Hardware: {hardwareFacts, firmwareFacts(), unsupported(unsupportedHardware)},
	Network:  {networkFacts, unsupported(unsupportedNetwork)},
	Virtual:  {virtualFacts, unsupported(unsupportedVirtual)},
}

// catalogued returns a fact's finder and subset. Any other name may be a network interface.
func catalogued(name string) (find func(*node) value.Value, in Subset, listed bool) {
	for subset, groups := range subsets {
		for _, group := range groups {
			find, listed = group[name]
			if listed {
				return find, subset, true
			}
		}
	}
	return nil, Network, false
}

// SubsetOf returns the subset that a fact belongs to.
func SubsetOf(name string) Subset {
	_, subset, _ := catalogued(name)
	return subset
}

// IsListed reports whether a name is that of a fact, other than an interface.
func IsListed(name string) bool {
	_, _, listed := catalogued(name)
	return listed
}

// Gather returns the facts by their variables' names, less the Prefix. A name that
// is no fact is Undefined. A fact that only the node knows is probed by steps that
// are given to probe when it is first read. probe is nil for another host than
// the one being compiled, and such a fact is then Invalid.
func (m Machine) Gather(request Request, probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(m, probe, pos)
	n.Request = request
	view := byName("ansible_facts", func(name string) value.Value {
		if name == allInterfaces && request.wants("eth0") {
			return n.networkText()
		} else if !request.wants(name) {
			return value.Missing("the fact %q was not gathered", name)
		}
		return n.fact(name)
	}, nil)
	if probe != nil {
		view.Whole = sync.OnceValue(n.whole)
	}
	// Only an interface can be read by a computed name, so take one for all.
	if request.wants("eth0") {
		view.Lookup = func(name value.Unknown) value.Value { return n.computedInterface(name.Expr) }
	}
	return view
}

func (n *node) fact(name string) value.Value {
	n.from.What = "the fact " + Prefix + name
	if saved := n.recalled(name); saved != nil {
		return saved
	}
	return n.gathered(name)
}

// gathered returns a fact as the platform or the node has it.
func (n *node) gathered(name string) value.Value {
	n.from.What, n.probed = "the fact "+Prefix+name, false
	find, _, listed := catalogued(name)
	switch {
	case find != nil:
		return n.own(Prefix+name, find(n))
	case listed:
		return value.Invalid{Err: value.Refuse("rolec does not provide the fact %s", Prefix+name).
			WithHint("declare %s in the inventory, or find it with a command and register that; docs/playbooks.md lists the facts", Prefix+name)}
	case mayNameInterface(name) && Suggest(name) == "":
		return n.own(Prefix+name, n.namedInterface(name))
	case n.probe == nil && isFromModule(name):
		return n.elsewhere(Prefix + name)
	}
	return value.Missing("there is no fact %q", name)
}

// Suggest returns a hint at the fact that a name misspells, or nothing. A short or
// numbered name is more likely an interface's.
func Suggest(name string) string {
	if len(name) < 6 || strings.ContainsAny(name[len(name)-1:], "0123456789") && !strings.Contains(name, "ipv") {
		return ""
	}
	return wording.Hint(name, catalogue(), "")
}

// catalogue lists the names of all facts but the interfaces.
func catalogue() (names []string) {
	for _, groups := range subsets {
		for _, group := range groups {
			names = slices.AppendSeq(names, maps.Keys(group))
		}
	}
	slices.Sort(names)
	return names
}

// own returns a fact, unless it is another host's and only that host knows it.
func (n *node) own(variable string, fact value.Value) value.Value {
	probed := n.probed
	n.probed = false
	if probed && n.probe == nil {
		return n.elsewhere(variable)
	}
	return fact
}

// later returns a field that only the node knows, for a fact whose others are known.
func (n *node) later(variable string, find func() value.Value) value.Value {
	from := n.from
	return value.Defer(func() value.Value {
		n.from = from
		return n.own(variable, find())
	})
}

// elsewhere returns a fact of another host, or a field of one after a dot.
func (n *node) elsewhere(variable string) value.Value {
	if path := strings.Split(strings.TrimPrefix(variable, Prefix), "."); n.Ask != nil {
		fact := n.Ask(path[0])
		for _, field := range path[1:] {
			fact = value.OrInvalid(value.Item(fact, value.String(field)))
		}
		return fact
	}
	host := n.Host
	return value.Invalid{Err: value.Refuse("the fact %s of %s is known only on that host", variable, host).Because(diag.RunTimeValue).
		WithHint("rolec facts saves the names and addresses of running hosts; otherwise declare %s in host_vars/%s.yml", variable, host)}
}

// isFromModule reports whether a module other than setup adds a name to ansible_facts.
func isFromModule(name string) bool {
	return name == "packages" || name == "services" || strings.HasPrefix(name, "getent_")
}

// MayBeFact reports whether setup could find a fact of that name.
func MayBeFact(name string) bool {
	return IsListed(name) || name == allInterfaces || mayNameInterface(name) && Suggest(name) == ""
}
