package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:       "authorized_key",
		Collection: "ansible.posix",
		// validate_certs bears only on keys from a URL.
		Options:     options("user key key_options comment state exclusive path manage_dir follow validate_certs"),
		Unsupported: strings.Fields("user key key_options comment state exclusive path manage_dir follow validate_certs keyfile uid gid owner group mode size diff"),
		Lower:       lowerAuthorizedKey,
	})
}

func lowerAuthorizedKey(c *Call) {
	c.Require("user", "key")
	keys := &ir.AuthorizedKeys{
		User: c.Text("user"), Keys: c.Text("key"), Options: c.Text("key_options"), Comment: c.Text("comment"),
		Absent: c.absent(), Exclusive: c.Bool("exclusive", false), OwnsFolder: c.Bool("manage_dir", true),
	}
	if known, _ := ir.Known(keys.Keys); strings.HasPrefix(known, "http") || strings.HasPrefix(known, "file://") {
		c.Decline("key", "rolec does not fetch keys from a URL", "keep them in the project and use lookup('file', ...), or use get_url and slurp first")
	}
	c.Emit(&ir.Edit{Path: c.Path("path"), Change: keys, Missing: ir.MissingCreated, Link: c.linkRule()})
}
