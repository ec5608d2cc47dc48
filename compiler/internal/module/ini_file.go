package module

import "github.com/rolec/rolec/compiler/ir"

func init() {
	register(&Module{
		Name:       "ini_file",
		Collection: "community.general",
		Options: options("path|dest section option value values state exclusive allow_no_value no_extra_spaces ignore_spaces",
			"modify_inactive_option create follow backup", attributeOptions),
		Refused:     refusedAttributes(map[string]string{"section_has_values": "write the whole file with template, or use blockinfile"}),
		Unsupported: []string{"diff", "uid", "gid", "owner", "group", "mode", "state", "size"},
		OnFailure:   []string{"rc"},
		Traits:      Traits{Prints: PrintsNoContent, Content: []string{"value", "values"}},
		Lower:       lowerIniFile,
	})
}

func lowerIniFile(c *Call) {
	c.Require("path")
	c.Exclusive("value", "values")
	option := &ir.IniOption{
		Section: c.Text("section"), Option: c.Text("option"), Values: c.List("values"), Absent: c.absent(),
		Exclusive: c.Bool("exclusive", true), Bare: c.Bool("allow_no_value", false),
		Tight: c.Bool("no_extra_spaces", false), AnySpacing: c.Bool("ignore_spaces", false),
		Uncomment: c.Bool("modify_inactive_option", true),
	}
	if one := c.Text("value"); one != nil {
		option.Values = ir.Items{one}
	}
	if !option.Absent && !option.Bare && !c.Has("values") {
		c.Require("value")
	}
	if !c.Has("section") || option.Section == ir.Text("") {
		c.Require("option")
	}
	edit := &ir.Edit{
		Path: c.Path("path"), Change: option, Link: c.linkRule(), Attributes: c.Attributes(),
		Safeguards: ir.Safeguards{Backup: c.Bool("backup", false)},
		Summary:    c.Output("msg", ir.String),
	}
	if c.Bool("create", true) {
		edit.Missing = ir.MissingCreated
	}
	if edit.Path != nil {
		c.Return("path", c.Unknown(edit.Path))
	}
	edit.BackupPath = c.backupPath(edit.Backup)
	c.emitEdit(edit, noRC)
}
