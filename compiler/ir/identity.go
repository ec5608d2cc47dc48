package ir

import "strings"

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

// letters returns all that it can be made of. The node refuses a name with others.
func (i *Identity) letters() string {
	switch {
	case i.Part != HostAddress:
		return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	case strings.Contains(i.CIDR, ":"):
		return "0123456789abcdef.:"
	}
	return "0123456789."
}

// fold returns what an operator makes of it and a text, if its letters tell that, and otherwise nil.
// That keeps awk out of a group's boot config, which must be small.
func (i *Identity) fold(op Op, text string) Expr {
	cannotHold := strings.Trim(text, i.letters()) != ""
	switch {
	case op == OpReplace && cannotHold:
		return i
	case op == OpContains && cannotHold:
		return Truth(false)
	case op == OpContains && text == ":":
		return Truth(true)
	case (op == OpTrimLeft || op == OpTrimRight) && strings.Trim(i.letters(), text) == "":
		return Text("")
	}
	return nil
}

// OpenGroup is a List of host names that cannot be had, since it holds machines
// that the inventory lacks. The compiler can tell some of its items; a target refuses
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
