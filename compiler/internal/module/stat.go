package module

import (
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "stat",
		Options: options("path|dest|name follow get_checksum", checksumAlgorithmOption,
			"get_mime|mime|mime_type|mime-type get_attributes|attr|attributes"),
		Refused: map[string]string{
			"get_selinux_context": "run stat -c %C in a command",
			"get_md5":             `remove it, or write "checksum_algorithm: md5" and read the field checksum`,
		},
		Lower: lowerStat,
		Look:  lookStat,
	})
}

const checksumAlgorithmOption = "checksum_algorithm|checksum|checksum_algo"

func (c *Call) checksumAlgorithm() string {
	return c.OneOf("checksum_algorithm", "sha1", digestAlgorithms...)
}

func lowerStat(c *Call) {
	c.Require("path")
	path := c.settled("path", expanded(c.textOr("path", "")))
	look := inspection{c, path, c.Bool("follow", false)}
	kind := look.probe("type", ir.PathType, ir.String)
	status := value.NewDict().With("exists", value.Bool(true))
	status.Update(c.pathStatus(path, kind, func(name string, property ir.Property, of ir.Type) ir.Expr { return look.probe(name, property, of) }))
	for _, access := range []struct {
		name     string
		property ir.Property
	}{{"readable", ir.PathReadable}, {"writeable", ir.PathWritable}, {"executable", ir.PathExecutable}} {
		status.With(access.name, c.Unknown(look.probe(access.name, access.property, ir.Bool)))
	}
	if c.Bool("get_mime", true) {
		mime := look.probe("mime", ir.PathMIME, ir.String)
		status.With("mimetype", c.Unknown(piece(mime, "; charset=", 0))).With("charset", c.Unknown(piece(mime, "; charset=", 1)))
	}
	c.lack(status, c.unsupportedOfStat()...)

	link := status.Clone().
		With("lnk_source", c.Unknown(look.probe("lnk_source", ir.PathResolved, ir.String))).
		With("lnk_target", c.Unknown(look.probe("lnk_target", ir.PathTarget, ir.String)))
	file := status.Clone()
	if algorithm := c.checksumAlgorithm(); c.Bool("get_checksum", true) {
		file.With("checksum", c.fieldIfSet("checksum", look.digest("checksum", algorithm, ir.String)))
	}
	present := value.Choose(equals(kind, "file"), file, value.Choose(equals(kind, "link"), link, status, c.Source()), c.Source())
	c.Return("stat", value.Choose(equals(kind, ""), value.NewDict().With("exists", value.Bool(false)), present, c.Source()))
}

func (c *Call) unsupportedOfStat() []string {
	names := []string{"blocks", "block_size", "device_type"}
	if c.Bool("get_attributes", true) {
		names = append(names, "version", "attributes", "attr_flags")
	}
	return names
}

func lookStat(c *Call) {
	l := newLook(c, "stat")
	if l == nil || !c.Require("path") {
		return
	}
	name, ok := l.expand("path", c.String("path", ""))
	follow, algorithm := c.Bool("follow", false), c.checksumAlgorithm()
	if !ok || c.errors != nil || c.split != nil {
		return
	}
	path, kind := l.reach(name, follow)
	status := value.NewDict().With("exists", value.Bool(kind.exists()))
	if kind.exists() {
		status.Update(l.status(name, path, kind))
		l.addStatFields(status, path, kind, algorithm)
	} else if kind != kindMissing && len(l.withheld) == 0 {
		c.Emit(&ir.Fail{Message: ir.Text(kind)})
		return
	}
	l.conclude(value.NewDict().With("stat", status))
}

// addStatFields adds those that find does not give.
func (l *look) addStatFields(status *value.Dict, path project.Path, kind pathKind, algorithm string) {
	readable := l.permits(path, project.Read)
	status.With("readable", value.Bool(readable)).With("executable", value.Bool(l.permits(path, project.Execute)))
	l.lack(status, append(l.unsupportedOfStat(), "writeable")...)
	if l.Bool("get_mime", true) {
		l.lack(status, "mimetype", "charset")
	}
	if kind == kindLink {
		status.With("lnk_source", value.String(l.resolved(path).Abs())).With("lnk_target", value.String(l.linkTarget(path)))
	} else if kind == kindFile && readable && l.Bool("get_checksum", true) {
		status.With("checksum", l.checksum(path, algorithm))
	}
}

// pathStatus returns the fields that stat and find both give for a path.
func (c *Call) pathStatus(path, kind ir.Expr, probe func(name string, property ir.Property, of ir.Type) ir.Expr) *value.Dict {
	status := value.NewDict().Partial(c.Pos, true)
	field := func(name string, e ir.Expr) { status.With(name, c.Unknown(e)) }
	field("path", path)
	field("mode", probe("mode", ir.PathMode, ir.String))
	for _, known := range pathKinds {
		field(known.field, equals(kind, string(known.kind)))
	}
	for _, number := range []struct {
		name     string
		property ir.Property
	}{{"uid", ir.PathUID}, {"gid", ir.PathGID}, {"size", ir.PathSize}, {"inode", ir.PathInode}, {"dev", ir.PathDevice}, {"nlink", ir.PathLinks}} {
		field(number.name, probe(number.name, number.property, ir.Int))
	}
	field("atime", probe("atime", ir.PathAccessed, ir.Float))
	field("mtime", probe("mtime", ir.PathModified, ir.Float))
	field("ctime", probe("ctime", ir.PathChanged, ir.Float))
	permissions := probe("permissions", ir.PathPermissions, ir.Int)
	for _, right := range []struct {
		name string
		bit  ir.Number
	}{
		{"wusr", 0o200}, {"rusr", 0o400}, {"xusr", 0o100}, {"wgrp", 0o20}, {"rgrp", 0o40}, {"xgrp", 0o10},
		{"woth", 0o2}, {"roth", 0o4}, {"xoth", 0o1}, {"isuid", 0o4000}, {"isgid", 0o2000},
	} {
		field(right.name, ir.Not(ir.OpIntLess.Of(ir.OpModulo.Of(permissions, 2*right.bit), right.bit)))
	}
	owner, group := probe("pw_name", ir.PathOwner, ir.String), probe("gr_name", ir.PathGroup, ir.String)
	return status.With("pw_name", c.fieldIfSet("pw_name", owner)).With("gr_name", c.fieldIfSet("gr_name", group))
}
