package module

import (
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
	unsupported := []string{"blocks", "block_size", "device_type"}
	if c.Bool("get_mime", true) {
		mime := look.probe("mime", ir.PathMIME, ir.String)
		status.With("mimetype", c.Unknown(piece(mime, "; charset=", 0))).With("charset", c.Unknown(piece(mime, "; charset=", 1)))
	}
	if c.Bool("get_attributes", true) {
		unsupported = append(unsupported, "version", "attributes", "attr_flags")
	}
	for _, name := range unsupported {
		status.With(name, c.unsupported(name))
	}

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

// pathStatus returns the fields that stat and find both give for a path.
func (c *Call) pathStatus(path, kind ir.Expr, probe func(name string, property ir.Property, of ir.Type) ir.Expr) *value.Dict {
	status := value.NewDict()
	field := func(name string, e ir.Expr) { status.With(name, c.Unknown(e)) }
	field("path", path)
	field("mode", probe("mode", ir.PathMode, ir.String))
	for _, test := range [][2]string{
		{"isdir", "directory"}, {"ischr", "character"}, {"isblk", "block"}, {"isreg", "file"},
		{"isfifo", "fifo"}, {"islnk", "link"}, {"issock", "socket"},
	} {
		field(test[0], equals(kind, test[1]))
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
