package shell

import "github.com/rolec/rolec/compiler/ir"

func init() {
	action((*emitter).user)
	action((*emitter).group)
}

func (e *emitter) group(g *ir.Group) {
	e.need("getent")
	name := e.word(g.Name)
	if g.Absent {
		e.call("remove_account", "group", name, "groupdel", switchWord("-f", g.Force))
	} else {
		e.call("group_account", name, e.option("gid", g.GID), flag("system", g.System), flag("non_unique", g.NonUnique),
			e.option("gid_min", g.MinGID), e.option("gid_max", g.MaxGID))
	}
	e.accountEntry("group", name, g.Entry)
}

func (e *emitter) user(u *ir.User) {
	e.need("getent")
	name := e.word(u.Name)
	if u.Absent {
		e.call("remove_account", "passwd", name, "userdel", switchWord("-f", u.Force), switchWord("-r", u.RemoveHome))
		e.accountEntry("passwd", name, u.Entry)
		return
	}
	var groups ir.Expr
	if u.Groups != nil {
		groups = ir.Join(u.Groups, ",")
	}
	rare := together(flag("move_home", u.MoveHome), flag("non_unique", u.NonUnique), e.option("skeleton", u.Skeleton),
		e.option("umask", u.Umask), e.option("uid_min", u.MinUID), e.option("uid_max", u.MaxUID))
	if rare != "" {
		e.enable("rare_user_options")
	}
	password := together(e.option("password", u.PasswordHash), yesOrNo("locked", u.Locked))
	if password != "" {
		e.enable("passwords")
		password = together(password, flag("keep_password", u.KeepPassword))
	}
	e.call("user_account", name, e.option("uid", u.UID), e.option("group", u.Group), e.option("groups", groups),
		flag("append", u.AppendGroups && groups != nil), e.option("comment", u.Comment), e.option("home", u.Home), e.option("shell", u.Shell),
		flag("system", u.System), flag("create_home", u.CreateHome), password, rare)

	if ages := together(e.option("expires", u.Expires), e.option("min", u.MinAge), e.option("max", u.MaxAge),
		e.option("warn", u.WarnAge), e.option("inactive", u.InactiveAge)); ages != "" {
		e.call("password_ages", name, ages)
	}
	if key := u.Key; key != nil {
		e.need("ssh-keygen")
		e.call("user_key", "name="+name, e.option("path", key.Path), e.option("type", key.Type), e.option("bits", key.Bits),
			e.option("comment", key.Comment), flag("force", u.Force),
			e.into("file", key.File), e.into("public", key.Public), e.into("fingerprint", key.Fingerprint))
	}
	e.accountEntry("passwd", name, u.Entry)
}

func (e *emitter) accountEntry(database, name word, entry *ir.Var) {
	if entry != nil {
		e.call("keep_account", database, name, word(e.variable(entry)))
	}
}

// switchWord returns a program's option, or an absent argument.
func switchWord(option word, on bool) word {
	if !on {
		return ""
	}
	return option
}
