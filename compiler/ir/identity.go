package ir

import "slices"

// Identity is a String that tells one member of a group from the others, in a
// program that serves any of them. The node finds it before the first play.
type Identity struct {
	Part IdentityPart
	// Interface and CIDR, where set, say which of the node's addresses is meant.
	// With neither, it is the one on the default route.
	Interface, CIDR string
	// Never holds texts that it is taken not to be: the names of the hosts
	// outside the group.
	Never map[string]bool
}

// IdentityPart is a variable of Ansible's that an Identity stands for.
type IdentityPart string

// The parts.
const (
	HostName      IdentityPart = "inventory_hostname"
	ShortHostName IdentityPart = "inventory_hostname_short"
	HostAddress   IdentityPart = "ansible_host"
)

// Type implements Expr.
func (*Identity) Type() Type    { return String }
func (*Identity) parts() []Expr { return nil }

// Differ reports whether two Strings cannot be equal, though one is not known.
func Differ(a, b Expr) bool {
	rulesOut := func(a, b Expr) bool {
		identity, isIdentity := a.(*Identity)
		text, known := Known(b)
		return isIdentity && known && identity.Never[text]
	}
	return rulesOut(a, b) || rulesOut(b, a)
}

// OpenGroup is a List of host names that cannot be had, since it holds machines
// that the inventory lacks. [Has] can tell some of its items; a target refuses
// any other use of it.
type OpenGroup struct {
	// What names it for people, as in "groups.workers".
	What string
	// Member and Listed are in it.
	Member *Identity
	Listed []string
}

// Type implements Expr.
func (*OpenGroup) Type() Type    { return List }
func (*OpenGroup) parts() []Expr { return nil }

// Has holds if a List has a String among its items.
func Has(list, item Expr) Expr {
	if group, ok := list.(*OpenGroup); ok {
		name, known := Known(item)
		if item == group.Member || known && slices.Contains(group.Listed, name) {
			return Truth(true)
		} else if Differ(group.Member, item) {
			return Truth(false)
		}
	}
	return OpHas.Of(list, item)
}
