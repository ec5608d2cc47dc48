package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	action((*emitter).file)
	action(func(e *emitter, d *ir.Directory) {
		e.call("directory", e.pathOption("path", d.Path), e.attributes(d.Attributes), flag("recurse", d.Recurse), flag("no_follow", d.NoFollow))
	})
	action(func(e *emitter, l *ir.Link) {
		function, target := "symbolic_link", e.option
		if l.Hard {
			function, target = "hard_link", e.pathOption
		} else if !l.Force {
			e.enable("unforced_link")
		}
		e.call(function, e.pathOption("path", l.Path), target("target", l.Target), flag("force", l.Force),
			flag("follow", l.Follow && !l.Hard && l.Attributes != ir.Attributes{}), e.attributes(l.Attributes))
	})
	action(func(e *emitter, t *ir.Touch) {
		e.call("touch_path", e.pathOption("path", t.Path), flag("create", t.Create), flag("file_only", t.FileOnly), flag("follow", t.Follow),
			e.option("modified", t.Modified), e.option("accessed", t.Accessed), e.attributes(t.Attributes))
	})
	action(func(e *emitter, r *ir.Remove) { e.call("remove_path", e.path(r.Path)) })
	action(func(e *emitter, t *ir.Temporary) {
		e.call("temporary_path", e.option("prefix", t.Prefix), e.option("suffix", t.Suffix), e.pathOption("folder", t.In),
			flag("is_directory", t.Directory), e.into("path", t.Path))
	})
}

func (e *emitter) file(f *ir.File) {
	e.need("cmp")
	if f.Fragments != nil {
		e.assemble(f)
		return
	}
	// The runtime tells a copy by its first argument. Content reads best as the last.
	var from word
	if !f.Stocked {
		from = e.pathOption("from", f.From)
	}
	args := []word{from, e.pathOption("path", f.Path), e.option("name", e.innerName(f)), e.attributes(f.Attributes),
		flag("mode_of_source", f.ModeOfSource && !f.Stocked), flag("keep", f.KeepExisting), flag("follow", f.Follow),
		flag("follow_inside", f.FollowInside && !f.Stocked), e.option("sha1", f.SHA1),
		e.safeguards(f.Safeguards, f.BackupPath), e.into("written", f.Written), e.into("replaced", f.Replaced),
		e.into("validator_status", f.ValidatorStatus), e.into("validator_stdout", f.ValidatorStdout), e.into("validator_stderr", f.ValidatorStderr)}
	if f.Parents != nil {
		e.noteMode(f.Parents.Mode)
		args = append(args, flag("parents", true), e.option("parents_mode", f.Parents.Mode))
	}
	if f.Stocked {
		e.sendStock(f, args)
		return
	} else if f.From == nil {
		args = append(args, e.fileContent(f))
	} else if !e.boot || !keepsName(f.From, f.Path) {
		e.enable("copies_directory")
	}
	e.call("write_file", args...)
}

func (e *emitter) assemble(f *ir.File) {
	fragments := f.Fragments
	args := []word{e.pathOption("from", f.From), e.pathOption("path", f.Path), e.option("regexp", e.matcherProgram(fragments.Names)),
		flag("skip_hidden", fragments.SkipHidden), e.attributes(f.Attributes), e.option("validate", f.Validate),
		e.safeguards(ir.Safeguards{Backup: f.Backup}, f.BackupPath), e.into("sha1", fragments.SHA1), e.into("md5", fragments.MD5),
		e.into("validated", fragments.Validated), e.into("validator_stdout", f.ValidatorStdout), e.into("validator_stderr", f.ValidatorStderr)}
	if fragments.Delimiter != nil {
		args = append(args, e.content(fragments.Delimiter))
	}
	e.call("assemble_file", args...)
}

// innerName returns the name that a file gets if its path is a folder. A boot script
// should stay the same when a template is renamed, and nobody means to put x.j2 into
// a folder that is named like a file. So there it lacks the name, and fails at a folder.
func (e *emitter) innerName(f *ir.File) ir.Expr {
	if kind := path.Ext(knownPath(f.Path)); e.boot && kind != "" && kind != ".d" && path.Ext(knownPath(f.Name)) == ".j2" {
		return nil
	}
	return f.Name
}

// keepsName reports whether two paths or URLs end in the same name, and so are
// files: a directory would end up as NAME/NAME. The boot script, where bytes
// count, then has no code for directories, and fails if it meets one.
func keepsName(from, to ir.Expr) bool {
	source, _ := ir.Known(from)
	dest, _ := ir.Known(to)
	_, name := path.Split(source)
	return name != "" && strings.HasSuffix(dest, "/"+name)
}

// requireAccess fails an action whose path the call's user cannot get to. It would
// otherwise pass wherever root finds nothing to change.
func (e *emitter) requireAccess(action ir.Action) {
	switch action.(type) {
	case *ir.File, *ir.Directory, *ir.Link, *ir.Touch, *ir.Fetch, *ir.Unpack:
		for _, written := range action.Footprint().Writes {
			if e.becoming {
				e.call("reach", e.path(written))
			}
		}
	}
}

// path returns a path made absolute, as the runtime's file functions need it.
func (e *emitter) path(p ir.Expr) word {
	if known, _ := ir.Known(p); path.IsAbs(known) {
		return e.word(p)
	}
	return e.compute("absolute_path", e.word(p))
}

// pathOption is option for a path.
func (e *emitter) pathOption(name string, p ir.Expr) word {
	if p == nil {
		return ""
	}
	return word(name) + "=" + e.path(p)
}

// attributes returns the options for "set_attributes" and "install_file".
func (e *emitter) attributes(a ir.Attributes) word {
	if a != (ir.Attributes{}) {
		e.need("find")
	}
	e.noteMode(a.Mode)
	return together(e.option("mode", a.Mode), e.option("owner", a.Owner), e.option("group", a.Group), e.label(a.Label))
}

// label returns the option that runtime/label.sh describes.
func (e *emitter) label(l ir.Label) word {
	if l == (ir.Label{}) {
		return ""
	}
	e.enable("labels")
	part := func(text ir.Expr) ir.Expr { return cmp.Or[ir.Expr](text, ir.Text("*")) }
	colon := ir.Text(":")
	return e.option("selabel", ir.Concat(part(l.User), colon, part(l.Role), colon, part(l.Type), colon, part(l.Level)))
}

func (e *emitter) noteMode(mode ir.Expr) {
	if _, numeric := (ir.Attributes{Mode: mode}).Bits(); mode != nil && !numeric {
		e.enable("symbolic")
	}
}

// safeguards returns the options for "install_file".
func (e *emitter) safeguards(s ir.Safeguards, backupPath *ir.Var) word {
	if s.Validate != nil {
		e.enable("validate")
	}
	if s.Backup {
		e.enable("backup")
	}
	return together(e.option("validate", s.Validate), flag("backup", s.Backup), e.into("backup_path", backupPath))
}

// together passes several arguments as one. Only the first becomes a feature.
func together(args ...word) word { return word(strings.TrimPrefix(command("", args...), " ")) }
