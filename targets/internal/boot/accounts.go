package boot

import (
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/printable"
)

// accountName matches the names that every useradd takes. Ignition stops the
// boot at an error, so anything doubtful is left to the script.
var accountName = regexp.MustCompile(`^[a-z_][a-z0-9_-]{0,31}$`)

// lockedPassword is what useradd gives a user who has no password.
const lockedPassword = "!"

// literals reads optional arguments, and remembers if one was of no use.
type literals struct{ unknown bool }

func (t *literals) text(e ir.Expr) string {
	text, known := ir.Known(e)
	t.unknown = t.unknown || e != nil && (!known || printable.Line(text) != text)
	return text
}

func (t *literals) number(e ir.Expr) *int {
	if e == nil {
		return nil
	}
	if number, ok := e.(ir.Number); ok {
		e = ir.Text(strconv.FormatInt(int64(number), 10))
	}
	id, ok := Number(t.text(e))
	t.unknown = t.unknown || !ok
	return &id
}

// Number returns the ID that an owner stands for, if it is not a name.
func Number(owner string) (int, bool) {
	id, err := strconv.ParseUint(owner, 10, 31)
	return int(id), err == nil
}

// mayAdd reports whether an account may be made before everything else.
func (l *preloader) mayAdd(name string) bool {
	return accountName.MatchString(name) && !isStockUser(name) && !l.claims.accounts[name] && !l.isTouched("/etc/passwd") && !l.isTouched("/etc/group")
}

func (l *preloader) takeGroup(step *ir.Group) bool {
	var texts literals
	group := Group{texts.text(step.Name), texts.number(step.GID), step.System}
	// Groups are made first, and would take the numbers of earlier users' own groups.
	overtakes := slices.ContainsFunc(l.image.Users, func(u User) bool { return u.Group == "" })
	if texts.unknown || overtakes || !setsOnly(step, "Name", "GID", "System") || !l.mayAdd(group.Name) || l.groups[group.Name] {
		return false
	}
	l.image.Groups = append(l.image.Groups, group)
	l.groups[group.Name] = true
	return true
}

func (l *preloader) takeUser(step *ir.User) bool {
	user, ok := literalUser(step)
	if !ok || !l.mayAdd(user.Name) || l.users[user.Name] {
		return false
	}
	// With no group named, useradd makes one after the user, and fails if that exists.
	if user.Group == "" && l.groups[user.Name] || user.Group != "" && !l.groups[user.Group] {
		return false
	}
	if slices.ContainsFunc(user.Groups, func(group string) bool { return !l.groups[group] }) || user.CreateHome && !l.mayMakeHome(user) {
		return false
	}
	l.image.Users = append(l.image.Users, user)
	l.users[user.Name] = true
	if user.Group == "" {
		l.groups[user.Name] = true
	}
	return true
}

func literalUser(step *ir.User) (User, bool) {
	var texts literals
	user := User{
		Name: texts.text(step.Name), UID: texts.number(step.UID), Group: texts.text(step.Group),
		Comment: texts.text(step.Comment), Home: texts.text(step.Home), Shell: texts.text(step.Shell),
		PasswordHash: texts.text(step.PasswordHash), System: step.System, CreateHome: step.CreateHome,
	}
	if step.PasswordHash == nil {
		user.PasswordHash = lockedPassword
	}
	groups, known := ir.KnownList(step.Groups)
	user.Groups = groups
	return user, !texts.unknown && (known || step.Groups == nil) && user.PasswordHash != "" &&
		setsOnly(step, "Name", "UID", "Group", "Comment", "Home", "Shell", "PasswordHash", "Groups", "AppendGroups", "System", "CreateHome", "KeepPassword")
}

// mayMakeHome reports whether useradd finds the home as the script would.
func (l *preloader) mayMakeHome(user User) bool {
	if user.Home == "" {
		return !l.isTouched("/home/" + user.Name)
	}
	home, ok := knownPath(ir.Text(user.Home))
	parent := path.Dir(home)
	isStock := parent == "/home" || slices.Contains(stockFolders, parent) || slices.Contains(stockRoots, parent)
	return ok && isStock && !l.folders[home] && !l.taken[home] && !l.isTouched(home)
}
