package module

import (
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "cron",
		Options: options("name user job|value state cron_file backup minute hour day|dom month weekday|dow special_time disabled",
			"env insertafter insertbefore"),
		Unsupported: append(strings.Fields("jobs envs cron_file state backup_file diff rc"), streamFields...),
		Lower:       lowerCron,
	})
}

func lowerCron(c *Call) {
	c.Require("name")
	c.Exclusive("insertafter", "insertbefore")
	entry := &ir.CronEntry{
		Name: c.textOr("name", ""), Variable: c.Bool("env", false), After: c.Text("insertafter"), Before: c.Text("insertbefore"),
	}
	edit := &ir.Edit{Path: cronFile(c), Change: entry, Missing: ir.MissingCreatedAlone, Link: ir.LinkFollowed}
	if edit.Path == nil {
		entry.User = c.Text("user")
	}
	if c.Bool("backup", false) {
		c.Decline("backup", "rolec does not back up crontabs", `remove "backup"; --diff shows what changes`)
	}
	if name, _ := ir.Known(entry.Name); entry.Variable && strings.Contains(name, " ") {
		c.Reject("name", "the name of a variable cannot hold a space", `remove "env" if this is a job`)
	}
	if !entry.Variable && (entry.After != nil || entry.Before != nil) {
		c.Reject("", "insertafter and insertbefore are only for variables", `remove the option, or add "env: true"`)
	}
	schedule := cronSchedule(c)
	if !c.absent() && c.Require("job") {
		entry.Line = cronLine(c, entry, schedule, edit.Path != nil)
	}
	c.Emit(edit)
}

// cronFile returns the path of cron_file, or nil.
func cronFile(c *Call) ir.Expr {
	const folder = "/etc/cron.d/"
	file := expanded(c.shapedText("cron_file"))
	known, ok := ir.Known(file)
	switch {
	case file == nil || file == ir.Text(""):
		return nil
	case !ok:
		return ir.Select(ir.OpHasPrefix.Of(file, ir.Text("/")), file, ir.Concat(ir.Text(folder), file))
	case known == "/etc/crontab":
		c.Reject("cron_file", "the cron module does not manage /etc/crontab", "name a file in "+folder)
	case !path.IsAbs(known):
		return ir.Text(folder + known)
	}
	return file
}

func cronSchedule(c *Call) ir.Expr {
	special := c.OneOf("special_time", "", "annually", "daily", "hourly", "monthly", "reboot", "weekly", "yearly")
	var fields []ir.Expr
	for _, name := range []string{"minute", "hour", "day", "month", "weekday"} {
		field := c.textOr(name, "*")
		if special != "" && field != ir.Text("*") {
			c.Exclusive("special_time", name)
		}
		fields = append(fields, field, ir.Text(" "))
	}
	if special != "" {
		return ir.Text("@" + special + " ")
	}
	return ir.Concat(fields...)
}

func cronLine(c *Call, entry *ir.CronEntry, schedule ir.Expr, inFile bool) ir.Expr {
	if inFile && c.Require("user") {
		schedule = ir.Concat(schedule, c.Text("user"), ir.Text(" "))
	}
	if entry.Variable {
		return ir.Concat(entry.Name, ir.Text(`="`), c.Text("job"), ir.Text(`"`))
	}
	if c.Bool("disabled", false) {
		schedule = ir.Concat(ir.Text("#"), schedule)
	}
	return ir.Concat(schedule, stripped(c.Text("job"), "\r\n"))
}
