package filter

import (
	"fmt"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// addressFilters are from the collection ansible.utils, and once were in the two places before it.
var addressFilters = alsoUnder(table{
	"ipaddr":   addressFilter(0),
	"ipv4":     addressFilter(32),
	"ipv6":     addressFilter(128),
	"ipwrap":   {Accepts: jinja.RunTime, Run: wrapAddresses},
	"nthhost":  {Params: params{required("query")}, Run: nthHost, OnNode: nthHostOnNode},
	"ipsubnet": {Params: params{optional("query", empty), optional("index", none)}, Run: subnet, OnNode: subnetOnNode},
	"ipmath":   {Params: params{required("amount")}, Run: addressMath, OnNode: addressMathOnNode},
}, "ansible.utils.", "ansible.netcommon.")

// alsoUnder gives each function a further name for each prefix.
func alsoUnder(functions table, prefixes ...string) table {
	all := maps.Clone(functions)
	for name, function := range functions {
		for _, prefix := range prefixes {
			all[prefix+name] = function
		}
	}
	return all
}

// addressQuery answers for a valid address. One that does not apply gives none or false.
type addressQuery func(n network) value.Value

func spelled(part func(network) netip.Addr) addressQuery {
	return func(n network) value.Value { return value.String(addressText(part(n))) }
}

// passing makes a query that keeps the addresses that pass a test.
func passing(test func(network) bool) addressQuery {
	return func(n network) value.Value { return textIf(test(n), n.String()) }
}

// ofSubnet makes a query that is an error for a single address.
func ofSubnet(answer func(first, last string) string) addressQuery {
	return func(n network) value.Value {
		first, last := n.first(), n.last()
		if n.bare {
			return value.Invalid{Err: value.Raise("%s is not a network", n)}
		} else if n.hostBits() > 1 {
			first, last = first.Next(), last.Prev()
		}
		return textIf(n.hostBits() > 0, answer(addressText(first), addressText(last)))
	}
}

var addressQueries = aliased(map[string]addressQuery{
	"":          passing(func(network) bool { return true }),
	"bool":      func(network) value.Value { return yes },
	"address":   func(n network) value.Value { return textIf(n.isHost() || n.Addr().Is6(), addressText(n.Addr())) },
	"host":      func(n network) value.Value { return textIf(n.isHost(), n.withPrefix(n.Addr())) },
	"net":       func(n network) value.Value { return textIf(n.isNetwork(), n.withPrefix(n.Addr())) },
	"cidr":      func(n network) value.Value { return value.String(n.withPrefix(n.Addr())) },
	"subnet":    func(n network) value.Value { return value.String(n.withPrefix(n.first())) },
	"prefix":    func(n network) value.Value { return value.Int(n.Bits()) },
	"size":      func(n network) value.Value { return value.FromInteger(n.size()) },
	"ip/prefix": func(n network) value.Value { return textIf(n.isHost() && n.hostBits() > 0, n.withPrefix(n.Addr())) },
	"broadcast": func(n network) value.Value { return textIf(n.hostBits() > 1, addressText(n.last())) },

	"network":  spelled(network.first),
	"netmask":  spelled(network.netmask),
	"hostmask": spelled(network.hostmask),

	"first_usable": ofSubnet(func(first, _ string) string { return first }),
	"last_usable":  ofSubnet(func(_, last string) string { return last }),
	"range_usable": ofSubnet(func(first, last string) string { return first + "-" + last }),

	"private":   passing(func(n network) bool { return !n.isGlobal() }),
	"public":    passing(func(n network) bool { return n.isGlobal() && !n.Addr().IsMulticast() }),
	"loopback":  passing(func(n network) bool { return n.Addr().IsLoopback() && !n.Addr().Is4In6() }),
	"multicast": passing(func(n network) bool { return n.Addr().IsMulticast() && !n.Addr().Is4In6() }),

	"address/prefix": hostWithPrefix,
	"version":        ipVersion,
	"type":           addressType,
	"int":            addressNumber,
	"revdns":         reverseName,
	"wrap":           wrapped,
}, map[string]string{
	"ip": "address", "network_id": "network", "wildcard": "hostmask", "network/prefix": "subnet",
	"host/prefix": "address/prefix", "hostnet": "address/prefix", "gateway": "address/prefix", "router": "address/prefix",
})

func hostWithPrefix(n network) value.Value {
	if n.hostBits() > 1 && (n.isNetwork() || n.Addr() == n.last()) {
		return no
	}
	return value.String(n.withPrefix(n.Addr()))
}

func ipVersion(n network) value.Value {
	if n.Addr().Is4() {
		return value.Int(4)
	}
	return value.Int(6)
}

func addressType(n network) value.Value {
	if n.isNetwork() {
		return value.String("network")
	}
	return value.String("address")
}

func addressNumber(n network) value.Value {
	if n.bare {
		return value.FromInteger(numberOf(n.Addr()))
	}
	return value.String(fmt.Sprintf("%d/%d", numberOf(n.Addr()), n.Bits()))
}

func reverseName(n network) value.Value {
	labels, zone := strings.Split(n.Addr().String(), "."), "in-addr"
	if n.Addr().Is6() {
		labels, zone = strings.Split(fmt.Sprintf("%x", n.Addr().AsSlice()), ""), "ip6"
	}
	slices.Reverse(labels)
	return value.String(strings.Join(labels, ".") + "." + zone + ".arpa.")
}

func wrapped(n network) value.Value {
	address := addressText(n.Addr())
	if n.Addr().Is4() {
		return value.String(n.String())
	}
	return value.String("[" + address + "]" + strings.TrimPrefix(n.String(), address))
}

// queryOf reads a name, the index of an address, or a network to lie within.
func queryOf(arg value.Value) (addressQuery, error) {
	text, err := value.KnownText(arg, "the query")
	if query, ok := addressQueries[text]; ok || err != nil {
		return query, err
	} else if index, err := strconv.ParseInt(text, 10, 64); err == nil {
		return func(n network) value.Value {
			if n.hostBits() == 0 {
				return value.String(n.String())
			} else if address, ok := n.nth(index); ok {
				return value.String(n.withPrefix(address))
			}
			return no
		}, nil
	} else if outer, ok := parseNetwork(arg); ok {
		return passing(func(n network) bool { return outer.Contains(n.first()) && outer.Contains(n.last()) }), nil
	}
	return nil, value.Refuse("the query %q is not supported", text).
		WithHint("%s", wording.Hint(text, slices.Sorted(maps.Keys(addressQueries)), "use address, network, netmask, prefix, host, net or an index"))
}

// addressFilter makes ipaddr, or one that takes only addresses of so many bits.
func addressFilter(bits int) jinja.Function {
	return jinja.Function{Params: params{optional("query", empty)}, OnNode: addressFilterOnNode(bits), Run: func(c *jinja.Call) (value.Value, error) {
		query, err := queryOf(c.Arg("query"))
		if err != nil {
			return nil, err
		} else if c.Operand == none || c.Operand.TypeName() == "dict" {
			return nil, wrongOperand(c, "an address or a list of them")
		}
		return query.apply(c.Operand, bits)
	}}
}

// apply keeps, of a list, the answers that are true.
func (query addressQuery) apply(v value.Value, bits int) (value.Value, error) {
	list, isList := v.(*value.List)
	if n, ok := parseNetwork(v); ok && (bits == 0 || n.Addr().BitLen() == bits) {
		answer := query(n)
		return answer, value.Fault(answer)
	} else if !isList {
		return no, nil
	}
	answers := value.NewList()
	for _, item := range list.Items() {
		answer, err := query.apply(item, bits)
		if err != nil {
			return nil, err
		} else if truth, _ := value.Truth(answer); truth == ir.Truth(true) {
			answers.Append(answer)
		}
	}
	return answers, nil
}

// wrapAddresses puts IPv6 addresses in brackets, and leaves what is no address as it is.
func wrapAddresses(c *jinja.Call) (value.Value, error) {
	v := c.Operand
	if n, ok := parseNetwork(v); ok {
		return wrapped(n), nil
	} else if text, ok := v.(value.Unknown); ok && !value.IsNumber(v) {
		return c.Result(ir.OpAsString.Of(ir.OpWrapAddress.Of(ir.OpData.Of(text.Expr)))), nil
	} else if ok || value.IsData(v) {
		return value.OnNode(ir.OpWrapAddress, []value.Value{v})
	}
	switch v.TypeName() {
	case "list", "tuple":
		return c.Filter("map", v, []value.Value{value.String("ipwrap")}, nil)
	case "str", "bool":
		return v, nil
	}
	return nil, wrongOperand(c, "an address or a list of them")
}

func nthHost(c *jinja.Call) (value.Value, error) {
	n, ok := parseNetwork(c.Operand)
	index, isNumber := asFloat(c.Arg("query"))
	if !ok || !isNumber || n.bare {
		return nil, value.Refuse("nthhost is supported only for a network and a number").WithHint("write '10.0.0.0/24' | nthhost(5)")
	} else if address, ok := n.nth(int64(index)); ok {
		return value.String(addressText(address)), nil
	}
	return no, nil
}

func addressMath(c *jinja.Call) (value.Value, error) {
	n, ok := parseNetwork(c.Operand)
	if !ok {
		return nil, value.Raise("the input of ipmath is not an address")
	}
	address := offset(n.Addr(), big.NewInt(int64(c.Int("amount"))))
	if !address.IsValid() {
		return nil, value.Raise("the sum lies outside the range of addresses")
	}
	return value.String(addressText(address)), nil
}
