package ir

// User creates, changes or removes a user. An absent field stays as it is, or
// takes the system's default.
type User struct {
	Name   Expr
	Absent bool

	UID, Group, Comment, Home, Shell, PasswordHash Expr
	// Groups is a List of supplementary groups. It replaces the user's own,
	// unless AppendGroups is set.
	Groups       Expr
	AppendGroups bool
	System       bool
	CreateHome   bool
}

// Group creates, changes or removes a group.
type Group struct {
	Name   Expr
	Absent bool
	GID    Expr
	System bool
}

// Footprint implements Action.
func (u *User) Footprint() Footprint {
	return Footprint{Writes: paths(Text("/etc/passwd"), Text("/etc/shadow"), Text("/etc/group"), u.Home)}
}

// Footprint implements Action.
func (*Group) Footprint() Footprint { return Footprint{Writes: paths(Text("/etc/group"))} }

func (u *User) operands(v *operandVisitor) {
	v.in(&u.Name, &u.UID, &u.Group, &u.Comment, &u.Home, &u.Shell, &u.PasswordHash, &u.Groups)
}

func (g *Group) operands(v *operandVisitor) { v.in(&g.Name, &g.GID) }
