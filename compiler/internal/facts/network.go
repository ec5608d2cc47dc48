package facts

import (
	"regexp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var networkFacts = finders{
	"default_ipv4":       func(n *node) value.Value { return n.defaultAddress("4", "broadcast netmask network prefix alias") },
	"default_ipv6":       func(n *node) value.Value { return n.defaultAddress("6", "prefix scope") },
	"all_ipv4_addresses": func(n *node) value.Value { return n.interfaces().texts("all_inet") },
	"all_ipv6_addresses": func(n *node) value.Value { return n.interfaces().texts("all_inet6") },
	"interfaces":         func(n *node) value.Value { return n.interfaces().texts("interfaces") },
}

const ipv4Fields = "address broadcast netmask network prefix"

func (n *node) interfaces() table { return n.table("interfaces", ir.NodeInterfaces) }

func (n *node) defaultAddress(version, details string) value.Value {
	route, all := n.tableOf("route"+version, ir.NodeRoute, ir.Text(version)), n.interfaces()
	link := all.under(ir.OpEntry.Of(all.rows, ir.Concat(ir.Text("of "), route.entry("interface"))))
	direct := route.dict("interface address").Update(all.under(ir.Text("at"), route.entry("address")).dict(details)).
		Update(link.dict("macaddress type")).With("mtu", link.number("mtu"))
	return route.ifHas("address", route.ifHas("gateway", route.dict("gateway").Update(direct), direct),
		empty("no address found: ansible_default_ipv"+version+" is empty, as this node has no default IPv"+version+" route"))
}

var (
	// interfaceName is what Linux allows, as Ansible spells it in a fact's name.
	interfaceName = regexp.MustCompile(`^[^\s/:-]{1,15}$`)
	usualName     = regexp.MustCompile(`^(lo$|(eth|en|em|ib|wl|bond|team|br|virbr|docker|vlan|wg|tun|tap)[a-z_]?\d)`)
	// otherVariable matches the variables of Ansible's own that start as facts do.
	otherVariable = regexp.MustCompile(`^((ssh|become|sudo|su|shell|winrm|psrp|paramiko|play|role|parent|failed|loop|python|async|remote|docker|ansible)(_.*)?` +
		`|host|port|user|password|connection|timeout|pipelining|executable|facts|managed|limit|index_var|job_id|network_os` +
		`|version|verbosity|forks|(check|diff)_mode|(run|skip)_tags|config_file|search_path|collection_name|private_key.*|host_key.*)$`)
)

func mayNameInterface(name string) bool {
	return interfaceName.MatchString(name) && !otherVariable.MatchString(name) && !isFromModule(name)
}

// IsLikely reports whether a name is that of a fact or of a usual interface.
// Any other is taken for an interface only if nothing else defines it.
func IsLikely(name string) bool {
	return IsListed(name) || usualName.MatchString(name)
}

func (n *node) namedInterface(name string) value.Value {
	link := n.interfaces().under(ir.Text(Prefix + name))
	return link.ifHas("exists", describeInterface(link), value.Missing("%s is undefined, and this node has no interface %s", Prefix+name, name))
}

// computedInterface returns the fact whose variable's name the node computes.
// A name that is no interface's could be another fact's, so it is not merely undefined.
func (n *node) computedInterface(variable ir.Expr) value.Value {
	n.from.What = "the facts of an interface"
	link := n.interfaces().under(variable)
	return link.ifHas("exists", describeInterface(link), link.ifHas("listed",
		value.Missing(`an interface's fact has "_" in its name where the interface has "-"`),
		value.Invalid{Err: value.Raise("this node has no such interface, and no other fact can be read by a computed name")}))
}

func describeInterface(link table) value.Value {
	addresses := func(list, fields string) value.Value {
		all := link.under(ir.Text(list)).series(link.entries(list), func(address table) value.Value { return address.dict(fields) })
		return link.ifHas(list, all, value.Missing("no address found: the interface has no %s", list))
	}
	primary := link.under(ir.Text("ipv4"))
	// An alias, such as eth0:1, has nothing but addresses.
	fields := value.NewDict().With("device", link.optional("device")).With("type", link.optional("type")).
		With("macaddress", link.optional("macaddress")).
		With("mtu", link.ifHas("mtu", link.number("mtu"), absent("mtu"))).
		With("active", link.ifHas("active", link.value(link.is("active", "1")), absent("active"))).
		With("ipv4", primary.ifHas("address", primary.dict(ipv4Fields), value.Missing("no address found: the interface has no IPv4 address"))).
		With("ipv4_secondaries", addresses("ipv4_secondaries", ipv4Fields)).
		With("ipv6", addresses("ipv6", "address prefix scope"))
	return partial("an interface", fields, `features hw_timestamp_filters timestamping phc_index module pciid speed promisc
		id stp interfaces slaves mode miimon lacp_rate primary all_slaves_active perm_macaddress`)
}
