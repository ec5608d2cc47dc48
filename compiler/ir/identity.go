package ir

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
