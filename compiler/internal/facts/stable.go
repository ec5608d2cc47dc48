package facts

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

// This file says which facts last long enough to be saved, and how a node is asked for them.

// Path names a single value: a fact, or with Field a part of it, such as "ipv4.address".
type Path struct{ Fact, Field string }

func (p Path) String() string { return strings.TrimSuffix(Prefix+p.Fact+"."+p.Field, ".") }

func (p Path) keys() []string {
	return strings.FieldsFunc(p.Field, func(r rune) bool { return r == '.' })
}

// Values holds the texts of a host's saved facts.
type Values map[Path]string

var (
	// Names are the facts that change with a host's name.
	Names = []string{"hostname", "nodename", "fqdn", "domain"}
	// Nodename is the name itself.
	Nodename = Path{Fact: "nodename"}

	counts = []string{"processor_count", "processor_cores", "processor_vcpus"}
	// routeFields has all the fields of these facts, in Ansible's order. One with no address is empty.
	routeFields = map[string][]string{
		"default_ipv4": strings.Fields("gateway interface address broadcast netmask network prefix macaddress mtu type alias"),
		"default_ipv6": strings.Fields("gateway interface address prefix scope macaddress mtu type"),
	}
	// linkFields are the lasting ones of an interface.
	linkFields = strings.Fields("device macaddress mtu type ipv4.address ipv4.broadcast ipv4.netmask ipv4.network ipv4.prefix")

	// passingLink matches the interfaces that say nothing of a host, or that come and go with its containers and guests.
	passingLink = regexp.MustCompile(`^(lo$|lo_|br_[0-9a-f]{12}$|(docker|podman|veth|virbr|lxc|lxd|cni|flannel|cali|cilium|kube_|nodelocaldns|weave|tunl|vxlan\.calico))`)
)

// IsRoute reports whether a fact is one of the default addresses.
func IsRoute(fact string) bool { return routeFields[fact] != nil }

func isLink(fact string) bool { return !IsListed(fact) && mayNameInterface(fact) }

// IsStable reports whether a value is one of those that are saved.
func (p Path) IsStable() bool {
	if isLink(p.Fact) {
		return slices.Contains(linkFields, p.Field)
	} else if IsRoute(p.Fact) {
		return slices.Contains(routeFields[p.Fact], p.Field)
	}
	return p.Field == "" && (slices.Contains(Names, p.Fact) || slices.Contains(counts, p.Fact))
}

// IsNumber reports whether its value is an integer, and not a text.
func (p Path) IsNumber() bool { return p.Field == "mtu" || slices.Contains(counts, p.Fact) }

// Typed returns the value of a text that is saved for it.
func (p Path) Typed(text string) value.Value {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && p.IsNumber() {
		return value.Int(number)
	}
	return value.String(text)
}

// anchor returns the value that says whether a host has a fact.
func anchor(fact string) Path {
	if IsRoute(fact) {
		return Path{fact, "address"}
	} else if isLink(fact) {
		return Path{fact, "device"}
	}
	return Path{Fact: fact}
}

// Has reports whether a fact is saved.
func (v Values) Has(fact string) bool {
	_, has := v[anchor(fact)]
	return has
}

// Inquiry returns the question that "rolec facts" puts to every node.
func Inquiry() *ir.Inquiry {
	inquiry := &ir.Inquiry{}
	generic, _ := platform.Find(platform.Default)
	n := newNode(Machine{Platform: generic}, func(steps ...ir.Step) { inquiry.Probes = append(inquiry.Probes, steps...) }, diag.Pos{})
	linesOf := func(name ir.Expr, fact value.Value, fields ...string) ir.Expr {
		var lines []ir.Expr
		for _, field := range fields {
			lines = append(lines, textAt(fact, Path{Field: field}.keys(), func(text ir.Expr) ir.Expr {
				return ir.Concat(name, ir.Text("\t"+field+"\t"), text, ir.Text("\n"))
			}))
		}
		return ir.Concat(lines...)
	}
	parts := []ir.Expr{linesOf(ir.Text("release"), n.release().dict("id version"), "id", "version")}
	for _, name := range slices.Concat(Names, counts) {
		parts = append(parts, linesOf(ir.Text(name), n.gathered(name), ""))
	}
	for _, name := range []string{"default_ipv4", "default_ipv6"} {
		parts = append(parts, linesOf(ir.Text(name), n.gathered(name), routeFields[name]...))
	}
	keys, index := ir.OpIterate.Of(n.links().Expr), value.NewIndex()
	name := ir.OpAsString.Of(ir.OpAt.Of(keys, index))
	each := n.links().at(name)
	links := &ir.Collect{
		Count: ir.OpCount.Of(keys), Index: index, Where: ir.And(each.has(ir.Text("ipv4")), each.has(ir.Text("device"))),
		Yield: linesOf(name, link.shape(each), linkFields...),
	}
	inquiry.Answer = ir.Concat(append(parts, ir.Join(links, ""))...)
	return inquiry
}

// Lasting returns those values of a node's answer that are to be saved.
func Lasting(answer Values) Values {
	kept := Values{}
	for name := range routeFields {
		kept[anchor(name)] = "" // It is known to be empty, unless the answer has it.
	}
	for path, text := range answer {
		if path.IsStable() && (!passingLink.MatchString(path.Fact) || !isLink(path.Fact)) {
			kept[path] = text
		}
	}
	if answer[Path{"ipv6", "temporary"}] != "" { // The default address then changes every day.
		for _, field := range routeFields["default_ipv6"] {
			delete(kept, Path{"default_ipv6", field})
		}
	}
	return kept
}

// textAt returns what present makes of the text below some keys of a gathered fact. It is empty where the node has none.
func textAt(v value.Value, keys []string, present func(ir.Expr) ir.Expr) ir.Expr {
	if choice, ok := v.(*value.Choice); ok {
		return ir.Select(choice.If, textAt(choice.Then, keys, present), textAt(choice.Else, keys, present))
	} else if value.Fault(v) != nil {
		return ir.Text("")
	} else if len(keys) > 0 {
		return textAt(value.OrInvalid(value.Item(v, value.String(keys[0]))), keys[1:], present)
	}
	text, err := value.Text(v)
	if err != nil {
		return value.Abort(err, ir.String)
	}
	return present(text)
}

// OfName returns a fact that follows from a host's name alone. It is nil for any other, or if the name is empty.
func OfName(name, fact string) value.Value {
	short, _, _ := strings.Cut(name, ".")
	if text := map[string]string{"nodename": name, "hostname": short}[fact]; text != "" {
		return value.String(text)
	}
	return nil
}
