package ir

// These are the kinds of Change that know the format of their file.

// IniOption sets or removes an option in the first section of its name.
type IniOption struct {
	// Section is absent or empty for the lines above all sections. Without
	// Option, the change is about the section itself.
	Section, Option Expr
	// Values is a List. Each gets a line.
	Values Expr
	Absent bool
	// Exclusive leaves the option no other values.
	Exclusive bool
	// Bare allows the option to stand with no value.
	Bare bool
	// Tight writes no spaces around the equals sign, and AnySpacing leaves a
	// line alone that differs only in those.
	Tight, AnySpacing bool
	// Uncomment takes over a line in which the option is commented out.
	Uncomment bool
}

// KernelParameter is an entry in a file for sysctl.
type KernelParameter struct {
	// Value is absent to remove the entry.
	Name, Value Expr
	// Set gives the running kernel the value first. Reload loads the whole file
	// afterwards, if that has changed or the kernel has another value.
	Set, Reload bool
	// IgnoreUnknown forgives names that the kernel does not know.
	IgnoreUnknown bool
}

// CronEntry is a job or a variable in a crontab. If the Edit has no Path, that
// is the crontab of User, or of whoever runs the step. A file that loses its
// last job is removed.
type CronEntry struct {
	User Expr
	// Name is the variable's, or else stands in a comment above the job.
	Name Expr
	// Line is absent to remove the entry.
	Line     Expr
	Variable bool
	// After or Before names the neighbour of a new variable, which otherwise comes first.
	After, Before Expr
}

// MountEntry is a line of an fstab.
type MountEntry struct {
	Point, Source, Type, Options, Dump, Pass Expr
	Absent                                   bool
	// Live makes the mount point and mounts the file system, or unmounts it and
	// removes the point. The file changes only if that succeeds.
	Live bool
}

// AuthorizedKeys adds or removes a user's public keys. If the Edit has no Path,
// they are in the user's .ssh. A file that changes becomes the user's own, and private.
type AuthorizedKeys struct {
	User Expr
	// Keys has one on each line. Options and Comment overrule what stands there.
	Keys, Options, Comment Expr
	Absent                 bool
	// Exclusive removes every other line.
	Exclusive bool
	// OwnsFolder makes the file's folder the user's own and private too.
	OwnsFolder bool
}

func (o *IniOption) visit(v *operandVisitor)       { v.in(&o.Section, &o.Option, &o.Values) }
func (p *KernelParameter) visit(v *operandVisitor) { v.in(&p.Name, &p.Value) }
func (c *CronEntry) visit(v *operandVisitor)       { v.in(&c.User, &c.Name, &c.Line, &c.After, &c.Before) }
func (k *AuthorizedKeys) visit(v *operandVisitor)  { v.in(&k.User, &k.Keys, &k.Options, &k.Comment) }

func (m *MountEntry) visit(v *operandVisitor) {
	v.in(&m.Point, &m.Source, &m.Type, &m.Options, &m.Dump, &m.Pass)
}

// reachesFurther reports whether a change does more than write its file.
func reachesFurther(change Change) bool {
	switch change := change.(type) {
	case *KernelParameter:
		return change.Set || change.Reload
	case *MountEntry:
		return change.Live
	case *AuthorizedKeys:
		return true
	}
	return false
}
