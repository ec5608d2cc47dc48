package facts

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var networkFacts = finders{
	"default_ipv4":       func(n *node) value.Value { return n.defaultAddress("4", "broadcast netmask network prefix alias") },
	"default_ipv6":       func(n *node) value.Value { return n.defaultAddress("6", "prefix scope") },
	"all_ipv4_addresses": namesIn("all_ipv4_addresses"),
	"all_ipv6_addresses": namesIn("all_ipv6_addresses"),
	"interfaces":         namesIn("interfaces"),
}

var (
	ipv4Address = record{what: "an IPv4 address", always: fields{"address broadcast netmask network prefix": text}}
	ipv6Address = record{what: "an IPv6 address", always: fields{"address prefix scope": text}}

	// An alias, such as eth0:1, has nothing but addresses.
	link = record{
		what: "an interface",
		sometimes: fields{
			"device type macaddress": text, "mtu speed": integer, "active promisc": boolean,
			"ipv4": ipv4Address.shape, "ipv4_secondaries": listOf(ipv4Address.shape), "ipv6": listOf(ipv6Address.shape),
		},
		missing: func(field string) value.Value {
			if strings.HasPrefix(field, "ipv") {
				return value.Missing("no address found: the interface has no %s", field)
			}
			return absent(field)
		},
		unsupported: `features hw_timestamp_filters timestamping phc_index module pciid
			id stp interfaces slaves mode miimon lacp_rate primary all_slaves_active perm_macaddress`,
	}
)

func (n *node) network() document { return n.document("network", ir.NodeInterfaces, nil) }

// links has the fact of each interface.
func (n *node) links() document { return n.network().field("links") }

func namesIn(key string) func(*node) value.Value {
	return func(n *node) value.Value { return listOf(text)(n.network().field(key)) }
}

// defaultAddress takes the fields that are read most from the route alone, which needs no awk.
func (n *node) defaultAddress(version, details string) value.Value {
	name := "default_ipv" + version
	route, all := n.tableOf("route"+version, ir.NodeRoute, ir.Text(version)), n.network().field(name)
	rest := record{what: Prefix + name, sometimes: fields{details + " macaddress type": text, "mtu": integer}}
	routed := byName(rest.what, func(key string) value.Value {
		switch key {
		case "address", "interface":
			return route.text(key)
		case "gateway":
			return route.optional(key)
		}
		return rest.field(all, key)
	}, all.data)
	return route.ifHas("address", routed, empty("no address found: "+rest.what+" is empty, as this node has no default IPv"+version+" route"))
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
	return n.links().find(ir.Text(name), link.shape, value.Missing("%s is undefined, and this node has no interface %s", Prefix+name, name))
}

// allInterfaces stands for a fact, by which a host hands its network to others that compute an interface's name.
// No interface has so long a name.
const allInterfaces = "ansible_INTERFACE"

// networkText returns the JSON of the network, of this host or of another.
func (n *node) networkText() value.Value {
	if n.probe == nil && n.Ask != nil {
		return n.Ask(allInterfaces)
	}
	n.from.What = "the facts of an interface"
	return n.own(allInterfaces, value.FromExpr(n.json("network", ir.NodeInterfaces, nil), n.from))
}

// computedInterface returns the fact whose name the node computes.
// A name that is no interface's could be another fact's, so it is not merely undefined.
func (n *node) computedInterface(name ir.Expr) value.Value {
	return value.OrInvalid(value.Across([]value.Value{n.networkText()}, func(sides []value.Value) (value.Value, error) {
		json, isThere := sides[0].(value.Unknown)
		if !isThere {
			return sides[0], nil
		}
		network := document{ir.OpLiteral.Of(json.Expr), json.From}
		return network.field("links").find(name, link.shape, value.Choose(network.field("interfaces").has(name),
			value.Missing(`an interface's fact has "_" in its name where the interface has "-"`),
			value.Invalid{Err: value.Raise("this node has no such interface, and no other fact can be read by a computed name")}, json.From)), nil
	}))
}
