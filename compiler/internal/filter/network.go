package filter

import (
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// network is an address and the length of its prefix, as the ipaddr filters read them.
type network struct {
	netip.Prefix
	// bare is set if no prefix was written.
	bare bool
}

// maxAddressLength is more than any address with a mask has.
const maxAddressLength = 200

// parseNetwork reads an address or its number, with a prefix length, a netmask, a hostmask or nothing after it.
func parseNetwork(v value.Value) (network, bool) {
	text, isText := v.(value.String)
	if number, ok := v.(value.Int); ok && number > 0 {
		text = value.String(strconv.FormatInt(int64(number), 10))
	} else if !isText || len(text) > maxAddressLength {
		return network{}, false
	}
	written, suffix, masked := strings.Cut(string(text), "/")
	address, err := netip.ParseAddr(written)
	if number, ok := new(big.Int).SetString(written, 10); ok && strings.Trim(written, digits) == "" {
		address = addressOf(number, 32)
		if !address.IsValid() {
			address = addressOf(number, 128)
		}
	} else if err != nil || address.Zone() != "" {
		return network{}, false
	}
	length := address.BitLen()
	if masked {
		length = prefixLength(suffix, address)
	}
	n := network{netip.PrefixFrom(address, length), !masked}
	return n, n.IsValid()
}

// prefixLength returns -1 for text that is no prefix.
func prefixLength(text string, of netip.Addr) int {
	if length, err := strconv.ParseUint(text, 10, 8); err == nil {
		return int(length)
	}
	mask, _ := netip.ParseAddr(text)
	for _, spelling := range []func(network) netip.Addr{network.netmask, network.hostmask} {
		for length := range of.BitLen() + 1 {
			if mask.IsValid() && spelling(network{Prefix: netip.PrefixFrom(of, length)}) == mask {
				return length
			}
		}
	}
	return -1
}

func numberOf(address netip.Addr) *big.Int { return new(big.Int).SetBytes(address.AsSlice()) }

// addressOf returns no valid address for a number that does not fit.
func addressOf(number *big.Int, bits int) netip.Addr {
	if number.Sign() < 0 || number.BitLen() > bits {
		return netip.Addr{}
	}
	address, _ := netip.AddrFromSlice(number.FillBytes(make([]byte, bits/8)))
	return address
}

func offset(address netip.Addr, by *big.Int) netip.Addr {
	return addressOf(new(big.Int).Add(numberOf(address), by), address.BitLen())
}

// addressText is inet_ntop, which unlike Go writes ::1.2.3.4 with dots.
func addressText(address netip.Addr) string {
	if size := numberOf(address).BitLen(); address.Is6() && size > 16 && size <= 32 {
		return "::" + addressOf(numberOf(address), 32).String()
	}
	return address.String()
}

func (n network) hostBits() int { return n.Addr().BitLen() - n.Bits() }

func (n network) size() *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n.hostBits())) }

func (n network) first() netip.Addr { return n.Masked().Addr() }

func (n network) last() netip.Addr { return offset(n.first(), numberOf(n.hostmask())) }

func (n network) hostmask() netip.Addr {
	return addressOf(new(big.Int).Sub(n.size(), big.NewInt(1)), n.Addr().BitLen())
}

func (n network) netmask() netip.Addr {
	mask := n.hostmask().AsSlice()
	for i := range mask {
		mask[i] = ^mask[i]
	}
	address, _ := netip.AddrFromSlice(mask)
	return address
}

// nth counts from the end for a negative index.
func (n network) nth(index int64) (netip.Addr, bool) {
	address := offset(n.first(), big.NewInt(index))
	if index < 0 {
		address = offset(n.last(), big.NewInt(index+1))
	}
	return address, n.Contains(address)
}

// isNetwork reports whether the address is the first of several.
func (n network) isNetwork() bool { return n.hostBits() > 0 && n.Addr() == n.first() }

// isHost is the opposite, except that both ends of a link between two hosts are hosts.
func (n network) isHost() bool { return !n.isNetwork() || n.hostBits() == 1 }

func (n network) withPrefix(address netip.Addr) string {
	return addressText(address) + "/" + strconv.Itoa(n.Bits())
}

func (n network) String() string {
	if n.bare {
		return addressText(n.Addr())
	}
	return n.withPrefix(n.Addr())
}

func prefixes(list string) []netip.Prefix {
	return lists.Map(strings.Fields(list), netip.MustParsePrefix)
}

// These come from IANA's registries of special-purpose addresses.
var (
	localRanges = prefixes(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
		192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
		::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10`)
	globalWithin = prefixes(`192.0.0.9/32 192.0.0.10/32 2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28`)
)

func (n network) isGlobal() bool {
	holds := func(p netip.Prefix) bool { return p.Contains(n.Addr()) }
	return !slices.ContainsFunc(localRanges, holds) || slices.ContainsFunc(globalWithin, holds)
}
