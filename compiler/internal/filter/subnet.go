package filter

import (
	"math/big"
	"net/netip"
	"strconv"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// subnet is the filter ipsubnet. Its query is the length of a prefix, or a larger network.
func subnet(c *jinja.Call) (value.Value, error) {
	if c.Operand.TypeName() != "str" {
		return nil, value.Refuse("ipsubnet is supported only for one address or network").WithHint("use map('ipsubnet') for a list")
	}
	n, ok := parseNetwork(c.Operand)
	query, err := value.KnownText(c.Arg("query"), "the query")
	if !ok || err != nil {
		return no, err
	} else if query == "" {
		return value.String(n.withPrefix(n.first())), nil
	}
	length, err := strconv.ParseUint(query, 10, 16)
	if err != nil {
		return placeWithin(n, query)
	} else if int(length) > n.Addr().BitLen() {
		return no, nil
	}
	var index *big.Int
	if c.Given("index") {
		text, _ := value.KnownText(c.Arg("index"), "the index")
		index, ok = new(big.Int).SetString(text, 10)
		if !ok {
			return nil, value.Refuse("the index of ipsubnet must be a whole number").WithHint("write '10.0.0.0/16' | ipsubnet(24, 5)")
		}
	}
	switch bits := int(length); {
	case n.hostBits() == 0 && bits > 0 && bits < n.Bits():
		return networkAround(n, bits, index), nil
	case n.hostBits() > 0 && bits > 0 && bits >= n.Bits():
		return nthSubnet(n, bits, index), nil
	}
	return nil, value.Refuse("ipsubnet cannot take the prefix %d for %s", length, n).WithHint("give a longer prefix for a network, and a shorter one for an address")
}

// among returns an index from 0 into so many items, and whether there is such an item.
func among(index, count *big.Int) (*big.Int, bool) {
	if index.Sign() < 0 {
		index = new(big.Int).Add(index, count)
	}
	return index, index.Sign() >= 0 && index.Cmp(count) < 0
}

// nthSubnet returns one of a network's subnets, or with no index their number, as text.
func nthSubnet(n network, bits int, index *big.Int) value.Value {
	count := new(big.Int).Lsh(big.NewInt(1), uint(bits-n.Bits()))
	if index == nil {
		return value.String(count.String())
	}
	index, ok := among(index, count)
	if !ok {
		return no
	}
	start := offset(n.first(), new(big.Int).Lsh(index, uint(n.Addr().BitLen()-bits)))
	return value.String(network{Prefix: netip.PrefixFrom(start, bits)}.String())
}

// networkAround returns one of the networks that hold an address, from the largest on.
func networkAround(n network, bits int, index *big.Int) value.Value {
	if index != nil {
		narrower, ok := among(index, big.NewInt(int64(n.Bits()-bits)))
		if !ok {
			return no
		}
		bits += int(narrower.Int64())
	}
	return value.String(network{Prefix: netip.PrefixFrom(n.Addr(), bits).Masked()}.String())
}

// placeWithin counts, from 1, to n among the subnets of its size in a larger network.
func placeWithin(n network, larger string) (value.Value, error) {
	outer, ok := parseNetwork(value.String(larger))
	if !ok || !outer.Contains(n.first()) || !outer.Contains(n.last()) {
		return nil, value.Raise("%q is neither the length of a prefix nor a network that holds %s", larger, n)
	}
	place := new(big.Int).Sub(numberOf(n.first()), numberOf(outer.first()))
	return value.String(place.Rsh(place, uint(n.hostBits())).Add(place, big.NewInt(1)).String()), nil
}
