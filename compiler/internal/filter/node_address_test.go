package filter_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/value"
)

const (
	someNetworks = `10.1.2.3/24 10.1.2.0/24 10.1.2.255/24 8.8.8.8/32 8.8.8.8/31 8.8.8.9/31 0.0.0.0/0 255.255.255.255/30 127.0.0.1/8
		2001:db8::5/120 2001:db8::/112 ::1/128 ::ffff:1.2.3.4/120 ff02::1/127`
	addressSpellings = `host 10.1.2.3/33 10.1.2.256 10.1.2 10.1.2.3.4 010.1.2.3 10.1.2.3/ 10.1.2.3/024 10.1.2.3/+8 10.1.2.3/8/8 /8 0 007 167772161/8 4294967296
		340282366920938463463374607431768211456 10.1.2.3/255.255.255.0 10.1.2.3/0.0.0.255 10.1.2.3/255.0.255.0 10.1.2.3/0.0.0.0 10.1.2.3/255.255.255.255
		10.1.2.3/ffff:: ::1/ffff:: ::1/255.0.0.0 ::1/129 :: ::: : 1:: ::1 :1:: 1::2::3 1:2:3:4:5:6:7 1:2:3:4:5:6:7:8 1:2:3:4:5:6:7:8:9 1:2:3:4:5:6:7:: 1:2:3:4::5:6:7:8
		1:2:3:4:5:6:7: 2001:DB8:0::0001 00001:: g:: fe80::1%eth0 1:0:0:2:0:0:0:3 1:0:0:2:0:0:3:4 1:0:2:3:4:5:6:7 0:0:1:: 10:0:0:100:: ::1.2.3.4 ::0.0.3.4 ::ffff:102:304
		1.2.3.4:: ::1.2.3 1:2:3:4:5:6:1.2.3.4 1:2:3:4:5:1.2.3.4 [::1] 1e5::`
)

func TestAddressesAnswerOnTheNodeAsInTheCompiler(t *testing.T) {
	known := recordedScope()
	edges := value.NewList()
	for _, special := range filter.SpecialRanges {
		last := must(known.evaluate(fmt.Sprintf("'%s' | nthhost(-1)", special)))
		edges.Append(last)
		edges.Append(value.String(special.Addr().Prev().String()))
	}
	node := value.NewDict().With("networks", value.Strings(strings.Fields(someNetworks))).With("edges", edges).
		With("spellings", value.Strings(append(strings.Fields(addressSpellings), "", "1.2.3.4\n", "1:2:3:4:5:6:7\n8", " ::1"))).
		With("mixed", value.String(`[null, true, 0, -1, 167772161, 1.5, {}, "10.0.0.1", ["::2", "x"], []]`)).
		With("net", value.String("10.1.2.0/25")).With("ip", value.String("10.0.0.5")).With("n", value.Int(300))
	expressions := []string{
		"node.spellings | map('ipaddr')", "node.spellings | ipv4", "node.spellings | ipv6('address')", "node.spellings | ipwrap",
		"node.edges | ipaddr('private')", "node.edges | ipaddr('public')",
		"node.mixed | from_json | ipaddr", "node.mixed | from_json | ipwrap", "(node.mixed | from_json)[7:] | ipwrap", "(node.mixed | from_json)[0] | ipaddr",
		"node.networks | ipaddr(node.net)", "node.networks | ipaddr(node.n - 299)", "['10.1.2.9', '::'] | ipaddr(node.net)", "node.ip | ipaddr(node.ip ~ 'x')",
		"[node.ip, node.n] | map('ipaddr', 'int')", "node.ip | ipaddr('first_usable')", "node.ip | ipaddr('wrap')",
		"node.networks | map('nthhost', 1)", "node.networks | map('nthhost', '-2')", "'10.0.0.0/8' | nthhost(node.n)", "node.ip | nthhost(0)",
		"node.ip | ipmath(node.n)", "node.networks[-5:] | map('ipmath', -1)", "node.ip | ipmath(-2 ** 40 | abs)", "'x' | ipmath(node.n)",
	}
	node.With("parents", words("192.168.0.0/16 192.168.144.5 10.1.2.3/18 junk")).With("wide", words("2001:db8::/32 2001:db8::1"))
	for _, args := range []string{"''", "20", "33", "20, 3", "20, '-1'", "20, node.n", "20, -99"} {
		expressions = append(expressions, "node.parents | map('ipsubnet', "+args+")")
	}
	expressions = append(expressions, "node.wide | map('ipsubnet', 120)", "node.wide | map('ipsubnet', 120, -2)", "node.wide | map('ipsubnet', '2001::/16')",
		"node.parents[:2] | map('ipsubnet', node.parents[0])", "node.ip | ipsubnet(node.net)", "node.net | ipsubnet(8)")
	for _, query := range append(slices.Sorted(maps.Keys(filter.AddressQueries)), "0", "1", "-1", "256", "-257", "10.1.2.0/24", "2001:db8::/32") {
		expressions = append(expressions, fmt.Sprintf("node.networks | map('ipaddr', '%s')", query))
	}
	for i := range expressions {
		expressions[i] += " | to_json"
	}
	checkOnNodes(t, scope{value.NewDict().With("node", node)}, expressions)
}

func TestURLsAreSplitOnTheNodeAsInTheCompiler(t *testing.T) {
	valid := append(strings.Fields(`https://u:p:q@r@Host.Example:08080/a/b;c?q=1?r#f#g //[::1]:80 //[FE80::1%Eth0] //[::1]: host:80/a /a?b a#b?c
		1a://h ://h file:///etc //@ //:@:0 //É%É a+b.c-d:e //h?q/r`), "", " HTTP://u@h:/\ta\n")
	invalid := strings.Fields("//h:x //h:65536 //h:-1 //h:1:2 //[::1 //[x] //[1.2.3.4] //[::1]x //[::1%] //[a]@h //::1]")
	node := value.NewDict().With("valid", value.Strings(valid)).With("invalid", value.Strings(invalid)).With("n", value.Int(1))
	expressions := []string{"node.valid | map('urlsplit') | to_json", "node.n | urlsplit", "node.valid[0] | urlsplit('other')", "(node.valid[0] | urlsplit).port + 1"}
	for _, part := range []string{"scheme", "hostname", "port"} {
		expressions = append(expressions, fmt.Sprintf("node.valid | map('urlsplit', '%s') | to_json", part))
	}
	for i := range invalid {
		expressions = append(expressions, fmt.Sprintf("node.invalid[%d] | urlsplit('scheme')", i))
	}
	checkOnNodes(t, scope{value.NewDict().With("node", node)}, expressions)
}
