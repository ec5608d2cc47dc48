package shell

import (
	"github.com/rolec/rolec/compiler/ir"
)

func init() { action((*emitter).edit) }

var (
	missingRules = [...]word{ir.MissingIgnored: "if_missing=ignore", ir.MissingCreated: "if_missing=create", ir.MissingCreatedAlone: "if_missing=create_alone"}
	linkRules    = [...]word{ir.LinkFollowed: "link=follow", ir.LinkReplaced: "link=replace"}
)

func (e *emitter) edit(edit *ir.Edit) {
	e.need("awk", "cmp")
	if edit.Summary != nil || edit.Count != nil || edit.BackupPath != nil {
		e.enable("edit.results")
	}
	if edit.Before != nil || edit.After != nil {
		e.enable("edit.texts")
	}
	path := e.pathOption("path", edit.Path)
	function, options := e.change(edit)
	e.call(function, append([]word{
		path, missingRules[edit.Missing], linkRules[edit.Link], e.attributes(edit.Attributes),
		e.safeguards(edit.Safeguards, edit.BackupPath), e.into("summary", edit.Summary), e.into("count", edit.Count),
		e.into("old_text", edit.Before), e.into("new_text", edit.After),
	}, options...)...)
}

// change returns the runtime function for an edit's change, and its own options.
func (e *emitter) change(edit *ir.Edit) (string, []word) {
	switch c := edit.Change.(type) {
	case *ir.Line:
		return "edit_line", e.lineOptions(c)
	case *ir.Block:
		return "edit_block", e.blockOptions(c)
	case *ir.Replacement:
		return "edit_matches", e.replacementOptions(c, edit.Summary != nil)
	case *ir.IniOption:
		return "edit_ini", []word{
			e.option("section", c.Section), e.option("option", c.Option), e.option("values", c.Values), flag("absent", c.Absent),
			flag("exclusive", c.Exclusive), flag("bare", c.Bare), flag("tight", c.Tight), flag("any_spacing", c.AnySpacing), flag("uncomment", c.Uncomment),
		}
	case *ir.IniSection:
		return "edit_section", []word{e.option("name", c.Name), e.option("lines", c.Lines)}
	case *ir.KernelParameter:
		e.doubting(!c.Set && !c.Reload, func() { e.need("sysctl") })
		return "edit_sysctl", []word{
			e.option("name", c.Name), e.option("value", c.Value), flag("set", c.Set), flag("reload", c.Reload), flag("lenient", c.IgnoreUnknown),
		}
	case *ir.CronEntry:
		e.doubting(edit.Path != nil, func() { e.need("crontab") })
		return "edit_cron", []word{
			e.option("user", c.User), e.option("name", c.Name), e.option("line", c.Line),
			flag("variable", c.Variable), e.option("after", c.After), e.option("before", c.Before),
		}
	case *ir.MountEntry:
		e.doubting(!c.Live, func() { e.need("mountpoint", "mount") })
		return "edit_fstab", []word{
			e.option("source", c.Source), e.option("point", c.Point), e.option("type", c.Type), e.option("options", c.Options),
			e.option("dump", c.Dump), e.option("pass", c.Pass), flag("absent", c.Absent), flag("live", c.Live),
		}
	case *ir.AuthorizedKeys:
		e.need("getent", "find")
		return "edit_keys", []word{
			e.option("user", c.User), flag("absent", c.Absent), flag("exclusive", c.Exclusive), flag("owns_folder", c.OwnsFolder),
			e.option("options", c.Options), e.option("comment", c.Comment), e.option("keys", c.Keys),
		}
	}
	e.unknown(edit.Change)
	return "edit", nil
}

func (e *emitter) lineOptions(line *ir.Line) []word {
	compile := e.lineTest
	if line.Expand {
		e.enable("regex.replace")
		compile = e.matcherProgram
	}
	return []word{
		e.option("regexp", compile(line.Match)), e.option("contains", line.Contains),
		e.option("near", e.lineTest(line.Place.Near)), flag("before", line.Place.Before), flag("top", line.Place.Top),
		flag("first", line.First), flag("expand", line.Expand), flag("absent", line.Absent), e.option("line", line.Text),
	}
}

func (e *emitter) blockOptions(block *ir.Block) []word {
	name, compile := "near", e.lineTest
	if block.Place.Near != nil {
		if portable, _ := e.prepare(block.Place.Near); portable.Multiline() {
			name, compile = "across", e.matcherProgram
			e.enable("regex.long")
		}
	}
	return []word{
		e.option(name, compile(block.Place.Near)), flag("before", block.Place.Before), flag("top", block.Place.Top),
		flag("blank_before", block.BlankBefore), flag("blank_after", block.BlankAfter),
		e.option("begin", block.Begin), e.option("end", block.End), e.option("block", block.Text),
	}
}

func (e *emitter) replacementOptions(r *ir.Replacement, summarised bool) []word {
	e.enable("regex.replace")
	e.enable("regex.long")
	options := []word{e.option("within", e.matcherProgram(r.Within)), e.option("regexp", e.matcherProgram(&r.Pattern)), e.option("with", r.With)}
	if r.Within != nil && summarised {
		options = append(options, e.option("within_source", r.Within.Source))
	}
	return options
}
