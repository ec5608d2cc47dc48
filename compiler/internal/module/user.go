package module

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "user",
		Options: options("name|user state uid non_unique group groups append comment shell system local force remove",
			"home create_home|createhome move_home skeleton umask uid_min uid_max password update_password password_lock expires",
			"password_expire_min password_expire_max password_expire_warn password_expire_account_disable",
			"generate_ssh_key ssh_key_file ssh_key_type ssh_key_bits ssh_key_comment ssh_key_passphrase",
			// These are for other systems, and do nothing on Linux.
			"hidden login_class authorization profile role"),
		Refused:     map[string]string{"seuser": "run semanage login in a command"},
		Unsupported: append(strings.Fields("append move_home system create_home password force remove rc"), streamFields...),
		OnFailure:   []string{"name"},
		Lower:       lowerUser,
	})
}

func lowerUser(c *Call) {
	user := &ir.User{Name: c.accountName(), Absent: c.absent(), Entry: c.Var("entry", ir.String)}
	c.Return("state", value.String(c.String("state", "present")))
	c.Emit(user)
	c.unlessAccountForeseen(user.Entry, user.Absent)
	if user.Absent {
		user.RemoveHome, user.Force = c.Bool("remove", false), c.Bool("force", false)
		return
	}
	user.UID, user.Group, user.Groups = c.numeral("uid"), c.Text("group"), c.groupNames()
	user.Comment, user.Home, user.Shell = c.Text("comment"), c.Path("home"), c.Path("shell")
	user.System, user.CreateHome = c.Bool("system", false), c.Bool("create_home", true)
	user.AppendGroups, user.NonUnique, user.MoveHome = c.Bool("append", false), c.Bool("non_unique", false), c.Bool("move_home", false)
	user.Skeleton, user.Umask, user.MinUID, user.MaxUID = c.Text("skeleton"), c.Text("umask"), c.numeral("uid_min"), c.numeral("uid_max")
	if user.AppendGroups && !c.Has("groups") {
		c.Reject("append", `"append" needs the option "groups"`, `list the groups to add, or remove "append"`)
	}
	c.userPassword(user)
	c.userKey(user)

	c.onlyIf(ir.Not(c.failedWith("Group ")), "name")
	c.unlessForeseen(equals(user.Entry, ""), "ssh_key_file", "ssh_public_key", "ssh_fingerprint")
	exists := ir.Not(equals(user.Entry, ""))
	for i, name := range []string{"uid", "group", "comment", "home", "shell"} {
		field := piece(user.Entry, ":", i+2)
		if i < 2 {
			field = integer(field)
		}
		c.Return(name, c.fieldIf(exists, name, field))
	}
	if text, isText := c.Value("groups").(value.String); isText {
		c.Return("groups", c.fieldIf(exists, "groups", ir.Text(text)))
	} else if names, known := ir.KnownList(c.List("groups")); known {
		c.Return("groups", c.fieldIf(exists, "groups", ir.Text(strings.Join(names, ","))))
	} else if user.Groups != nil {
		c.Unsupported("groups")
	}
}

// groupNames reads groups, in which any item may itself be a list with commas.
func (c *Call) groupNames() ir.Expr {
	list := c.List("groups")
	items, known := ir.KnownList(list)
	if !known {
		return list
	}
	names := ir.Items{}
	for name := range strings.SplitSeq(strings.Join(items, ","), ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, ir.Text(name))
		}
	}
	return names
}

const secondsPerDay = 24 * 60 * 60

func (c *Call) userPassword(user *ir.User) {
	user.PasswordHash, user.Locked = c.Text("password"), c.Switch("password_lock")
	user.KeepPassword = c.OneOf("update_password", "always", "always", "on_create") == "on_create"
	if hash, _ := ir.Known(user.PasswordHash); strings.ContainsAny(hash, ":\n") {
		c.Report("password", value.Raise("the password is not a hash").WithHint("pass it through the filter password_hash"))
	}
	user.MinAge, user.MaxAge = c.numeral("password_expire_min"), c.numeral("password_expire_max")
	user.WarnAge, user.InactiveAge = c.numeral("password_expire_warn"), c.numeral("password_expire_account_disable")
	if c.Known("expires") == nil {
		return
	}
	text := c.String("expires", "")
	seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(seconds) < math.MaxInt32*secondsPerDay) {
		c.Reject("expires", fmt.Sprintf("expires must be a number, not %q", text), "give the seconds since 1970, or -1 for never")
		return
	}
	user.Expires = ir.Text(strconv.Itoa(max(-1, int(math.Floor(seconds/secondsPerDay)))))
}

func (c *Call) userKey(user *ir.User) {
	if !c.Bool("generate_ssh_key", false) {
		return
	}
	if c.textOr("ssh_key_passphrase", "") != ir.Text("") {
		c.Decline("ssh_key_passphrase", "rolec makes only keys with no passphrase", "run ssh-keygen in a command")
	}
	key := &ir.KeyPair{
		Path: c.Path("ssh_key_file"), Type: c.textOr("ssh_key_type", "rsa"), Comment: c.Text("ssh_key_comment"),
		File: c.Output("ssh_key_file", ir.String), Public: c.Output("ssh_public_key", ir.String), Fingerprint: c.Output("ssh_fingerprint", ir.String),
	}
	// Under --check it stays a text, or no task that needs the key would compile.
	if c.Checking == ir.Truth(true) {
		c.Return("ssh_public_key", value.Choose(equals(key.Public, ""), value.None{}, c.Unknown(key.Public), c.Source()))
	}
	if key.Path == nil {
		key.Path = ir.Concat(ir.Text(".ssh/id_"), key.Type)
	}
	if bits := c.numeral("ssh_key_bits"); bits != ir.Text("0") {
		key.Bits = bits
	}
	user.Key, user.Force = key, c.Bool("force", false)
}
