package module

import (
	"cmp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

const (
	yumSwitches = "async countme enabled enablegroups gpgcheck keepalive module_hotfixes protect repo_gpgcheck s3_enabled " +
		"skip_if_unavailable ssl_check_cert_permissions sslverify|validate_certs"
	yumTexts = "bandwidth cost deltarpm_metadata_percentage deltarpm_percentage failovermethod gpgcakey http_caching include ip_resolve " +
		"metadata_expire metadata_expire_filter metalink mirrorlist mirrorlist_expire password priority proxy proxy_password proxy_username " +
		"retries sslcacert|ca_cert sslclientcert|client_cert sslclientkey|client_key throttle timeout ui_repoid_vars username"
	yumAddresses = "baseurl gpgkey"
	yumPackages  = "exclude|excludepkgs includepkgs"
)

func init() {
	register(&Module{
		Name:        "yum_repository",
		Options:     options("name description state file reposdir", yumSwitches, yumTexts, yumAddresses, yumPackages, attributeOptions),
		Refused:     refusedAttributes(nil),
		Unsupported: []string{"diff"},
		Lower:       lowerYumRepository,
	})
}

func lowerYumRepository(c *Call) {
	c.Require("name")
	section := &ir.IniSection{Name: c.settled("repo", c.textOr("name", ""))}
	file := cmp.Or(c.Text("file"), section.Name)
	edit := &ir.Edit{
		Path:   ir.Concat(expanded(c.textOr("reposdir", "/etc/yum.repos.d")), ir.Text("/"), file, ir.Text(".repo")),
		Change: section, Missing: ir.MissingIgnored, Link: ir.LinkFollowed, Attributes: c.Attributes(),
	}
	if !c.absent() {
		edit.Missing, section.Lines = ir.MissingCreatedAlone, c.yumSettings()
	}
	c.Emit(edit)
	c.Return("repo", c.Unknown(section.Name))
	c.Return("state", value.String(c.String("state", "present")))
}

func (c *Call) yumSettings() ir.Expr {
	c.Require("description")
	if !c.Has("baseurl") && !c.Has("metalink") && !c.Has("mirrorlist") {
		c.Reject("baseurl", "the repository has no address", `add "baseurl:", "metalink:" or "mirrorlist:"`)
	}
	settings := map[string]ir.Expr{"name": c.Text("description")}
	for _, option := range options(yumTexts) {
		settings[option.Name] = c.Text(option.Name)
	}
	c.addSwitches(settings, yumSwitches, "1", "0")
	c.addLists(settings, yumAddresses, "\n")
	c.addLists(settings, yumPackages, " ")
	return settingLines(settings, func(name string, text ir.Expr) ir.Expr {
		if known, ok := ir.Known(text); ok {
			return ir.Text(name + " = " + strings.ReplaceAll(known, "\n", "\n\t"))
		}
		return ir.Concat(ir.Text(name+" = "), ir.OpReplace.Of(text, ir.Text("\n"), ir.Text("\n\t")))
	})
}
