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
	// CreateHome also replaces a home that has gone missing.
	CreateHome bool
	MoveHome   bool
	NonUnique  bool
	// Skeleton, Umask, MinUID and MaxUID overrule the system's settings for a new user.
	Skeleton, Umask, MinUID, MaxUID Expr

	// KeepPassword gives PasswordHash only to a new user.
	KeepPassword bool
	Locked       Switch
	// Expires counts days from 1970. The others are spans of days, as chage takes
	// them. Each is a String, and -1 is never.
	Expires, MinAge, MaxAge, WarnAge, InactiveAge Expr

	// RemoveHome and Force are for a user who is to be Absent.
	RemoveHome, Force bool
	// Key, if set, is made unless the user has it. Force replaces it.
	Key *KeyPair
	// Entry (String) receives the user's line of /etc/passwd, afterwards.
	Entry *Var
}

// KeyPair is a user's own SSH key, with no passphrase.
type KeyPair struct {
	// Path may be relative to the user's home.
	Path, Type, Bits, Comment Expr
	// File, Public and Fingerprint are Strings.
	File, Public, Fingerprint *Var
}

// Group creates, changes or removes a group.
type Group struct {
	Name   Expr
	Absent bool
	GID    Expr
	System bool
	// MinGID and MaxGID overrule the system's settings for a new group.
	MinGID, MaxGID Expr
	NonUnique      bool
	// Force removes it even if it is some user's primary group.
	Force bool
	// Entry (String) receives the group's line of /etc/group, afterwards.
	Entry *Var
}

// Footprint implements Action.
func (u *User) Footprint() Footprint {
	home := u.Home
	if home == nil && u.CreateHome {
		home = Concat(Text("/home/"), u.Name)
	}
	return Footprint{
		Reads: paths(u.Skeleton), Writes: paths(Text("/etc/passwd"), Text("/etc/shadow"), Text("/etc/group"), home),
		Unbounded: u.MoveHome || u.RemoveHome || u.Key != nil,
	}
}

// Footprint implements Action.
func (*Group) Footprint() Footprint { return Footprint{Writes: paths(Text("/etc/group"))} }

func (u *User) operands(v *operandVisitor) {
	v.in(&u.Name, &u.UID, &u.Group, &u.Comment, &u.Home, &u.Shell, &u.PasswordHash, &u.Groups)
	v.in(&u.Skeleton, &u.Umask, &u.MinUID, &u.MaxUID, &u.Expires, &u.MinAge, &u.MaxAge, &u.WarnAge, &u.InactiveAge)
	v.out(&u.Entry)
	if key := u.Key; key != nil {
		v.in(&key.Path, &key.Type, &key.Bits, &key.Comment)
		v.out(&key.File, &key.Public, &key.Fingerprint)
	}
}

func (g *Group) operands(v *operandVisitor) {
	v.in(&g.Name, &g.GID, &g.MinGID, &g.MaxGID)
	v.out(&g.Entry)
}
