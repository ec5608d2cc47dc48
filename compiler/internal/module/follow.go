package module

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

// This file reads the calls on the controller that only fetch for the hosts. Those need not run, since a node can do the same.

// Chore is such a call.
type Chore struct {
	Kind ChoreKind
	// Path is what it acts on, and From what it unpacks or copies. Both are absolute. From ends in a slash if it was written so.
	Path, From string
	// Inside says that the dest was the folder that holds Path, which has its name from the source.
	Inside bool
	// Download has no outputs.
	Download *ir.Download
	// Options, Include and Exclude are as in an ir.Unpack.
	Options, Include, Exclude ir.Expr
	Mode                      ir.Expr
	Recurse                   bool
}

// ChoreKind says what a Chore does.
type ChoreKind uint8

// The kinds of Chore. Those up to Copies bring content.
const (
	Downloads ChoreKind = iota
	Unpacks
	Copies
	MakesFolder
	MakesEmptyFile
	SetsMode
	Removes
)

// Disk is the controller's, as it would be by now.
type Disk interface {
	// Place returns the absolute path for a name.
	Place(name string) (string, bool)
	// Source is Place for the src of a call that is not told that it is on the same machine.
	Source(name string) (string, bool)
	IsFolder(path string) bool
	// TemporaryName returns what stands for the random part of a new path.
	TemporaryName() string
}

// follower is a Call while it is read as a Chore.
type follower struct {
	*Call
	Disk
	chore Chore
	// declined says that the call does more than a Chore can.
	declined bool
}

var choreReaders = map[string]func(*follower){
	"get_url": (*follower).getURL, "uri": (*follower).uri, "unarchive": (*follower).unarchive,
	"copy": (*follower).copy, "file": (*follower).file, "tempfile": (*follower).tempfile,
}

// Downloads reports whether a request is one that may download to a path.
func (r Request) Downloads() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(r.Args, func(arg Arg) bool { return arg.Name == name })
	}
	switch r.Module.Name {
	case "get_url", "uri":
		return has("dest")
	case "unarchive":
		return has("remote_src") || has("copy")
	}
	return false
}

// Follow returns a request as a Chore, and the fields that its result has. Whatever is wrong with the request is for Lower to say.
func Follow(request Request, disk Disk) (chore Chore, result *value.Dict, ok bool) {
	follow := choreReaders[request.Module.Name]
	if follow == nil || request.Module.Code != nil || request.Async != nil {
		return chore, nil, false
	}
	m := *request.Module
	if m.Name == "uri" {
		m.Options = slices.Concat(m.Options, options("dest mode owner group creates"))
	}
	var err error
	request.Args, err = m.canonical(request.Args)
	f := &follower{Call: &Call{Request: request, fields: value.NewDict()}, Disk: disk}
	f.Unsupported(slices.Concat(m.Unsupported, describedFields)...)
	follow(f)
	return f.chore, f.fields, err == nil && f.errors == nil && f.split == nil && !f.declined
}

// spelled returns an argument that is a path or a URL. A part that is withheld, such as a version that has yet to be looked
// up, is a word that is the same wherever it stands. So a review can still tell which task takes whose file.
func (c *Call) spelled(name string) (text string, known bool) {
	for _, piece := range ir.Pieces(c.Text(name)) {
		part, known := ir.Known(piece)
		if !known && (piece == nil || !ir.IsSecret(piece)) {
			return "", false
		} else if !known {
			part = "unknown-" + value.Fingerprint("", value.FromExpr(piece, value.Source{}))
		}
		text += part
	}
	return text, true
}

// nameInURL returns the name that a URL suggests for its file.
func (f *follower) nameInURL(option string) string {
	url, known := f.spelled(option)
	if !known {
		url = "://host/" + path.Base(ir.KnownEnd(f.Text(option)))
	}
	return artifacts.FileName(url)
}

// echo gives the result an argument as it is.
func (f *follower) echo(field, option string) { f.Return(field, f.Unknown(f.textOr(option, ""))) }

// place reads an argument that is a path.
func (f *follower) place(name string) string {
	text, _ := f.spelled(name)
	place, ok := f.Place(text)
	f.declined = f.declined || !ok || text == ""
	return place
}

// settle reads dest, for a source of that name.
func (f *follower) settle(name string) {
	f.chore.Path, f.chore.Mode = f.place("dest"), f.Mode("mode")
	if f.chore.Inside = strings.HasSuffix(ir.KnownEnd(f.Text("dest")), "/") || f.IsFolder(f.chore.Path); f.chore.Inside {
		f.chore.Path = path.Join(f.chore.Path, name)
	}
}

func (f *follower) returnTexts(fields map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f.Return(name, value.String(fields[name]))
	}
}

// download reads what get_url and uri share. The result has the file's path in that field.
func (f *follower) download(checksum ir.Expr, field string) {
	f.Require("url")
	f.chore.Download = &ir.Download{URL: f.downloadURL("url"), Checksum: checksum, Force: f.Bool("force", false), Transfer: f.transfer()}
	f.settle(f.nameInURL("url"))
	dest := f.textOr("dest", "")
	if !f.chore.Inside {
		f.chore.Download.Name = ir.Text(path.Base(f.chore.Path))
	} else if strings.HasSuffix(ir.KnownEnd(dest), "/") {
		dest = ir.Concat(dest, ir.Text(path.Base(f.chore.Path)))
	} else {
		dest = ir.Concat(dest, ir.Text("/"+path.Base(f.chore.Path)))
	}
	f.Return(field, f.Unknown(dest))
}

func (f *follower) getURL() {
	f.download(f.checksum(), "dest")
	f.echo("url", "url")
	f.Unsupported("checksum_src", "md5sum", "backup_file")
	f.returnTexts(map[string]string{"state": "file", "msg": "OK"})
	f.Return("status_code", value.Int(200))
}

func (f *follower) uri() {
	f.download(nil, "path")
	f.chore.Download.TimeoutSeconds = cmp.Or(f.chore.Download.TimeoutSeconds, 30)
	accepted, _ := ir.KnownList(f.acceptedStatuses())
	f.declined = f.declined || !strings.EqualFold(f.String("method", "GET"), "GET") || !f.followsRedirects("GET") || !slices.Contains(accepted, "200") ||
		slices.ContainsFunc([]string{"body", "src", "ca_path", "unix_socket"}, f.Has)
	f.Unsupported(append([]string{"url", "content", "json", "redirected"}, usualHeaders...)...)
	f.returnTexts(map[string]string{"state": "file", "msg": "OK"})
	f.Return("status", value.Int(200))
}

// source reads src.
func (f *follower) source(isRemote bool) {
	text, _ := f.spelled("src")
	locate := f.Disk.Source
	if isRemote {
		locate = f.Place
	}
	var ok bool
	f.chore.From, ok = locate(text)
	if f.declined = f.declined || !ok || text == ""; strings.HasSuffix(text, "/") {
		f.chore.From += "/"
	}
}

// unarchive has no use for creates, which spares only work that the node does just once anyway.
func (f *follower) unarchive() {
	f.chore.Kind, f.chore.Path, f.chore.Mode = Unpacks, f.place("dest"), f.Mode("mode")
	f.chore.Options, f.chore.Include, f.chore.Exclude = f.filledList("extra_opts"), f.filledList("include"), f.filledList("exclude")
	for _, list := range []ir.Expr{f.chore.Options, f.chore.Include, f.chore.Exclude} {
		_, known := ir.KnownList(list)
		f.declined = f.declined || list != nil && !known
	}
	isRemote := f.Bool("remote_src", !f.Bool("copy", true))
	if src := f.textOr("src", ""); isRemote && strings.Contains(outline(src), "://") {
		f.chore.Download = &ir.Download{URL: f.downloadURL("src"), Transfer: ir.Transfer{Insecure: !f.Bool("validate_certs", true)}}
		f.chore.Download.Name = ir.Text(f.nameInURL("src"))
	} else {
		f.source(isRemote)
	}
	f.declined = f.declined || f.Bool("keep_newer", false) || f.chore.Include != nil && f.chore.Exclude != nil
	f.Unsupported("files")
	f.echo("dest", "dest")
	f.Return("state", value.String("directory"))
}

func (f *follower) copy() {
	f.chore.Kind = Copies
	f.source(f.Bool("remote_src", false))
	f.settle(f.chore.From[strings.LastIndex(f.chore.From, "/")+1:])
	f.chore.Inside = f.chore.Inside && !strings.HasSuffix(f.chore.From, "/")
	f.declined = f.declined || !f.Bool("force", true) || slices.ContainsFunc([]string{"content", "validate", "checksum"}, f.Has)
	f.Unsupported("checksum", "md5sum", "backup_file", "path")
	f.Return("dest", value.String(f.chore.Path))
}

func (f *follower) file() {
	state := f.fileState()
	f.chore.Path, f.chore.Mode, f.chore.Recurse = f.place("path"), f.Mode("mode"), f.Bool("recurse", false)
	f.chore.Kind = map[string]ChoreKind{"directory": MakesFolder, "absent": Removes, "file": SetsMode, "": SetsMode}[state]
	f.declined = f.declined || f.chore.Kind == Downloads || f.chore.Path == "/"
	f.echo("path", "path")
	if state != "" {
		f.Return("state", value.String(state))
	}
}

func (f *follower) tempfile() {
	state, folder := f.OneOf("state", "file", "file", "directory"), "/tmp"
	if f.Has("path") {
		folder = f.place("path")
	}
	f.chore.Kind, f.chore.Path = MakesFolder, path.Join(folder, f.String("prefix", "ansible.")+f.TemporaryName()+f.String("suffix", ""))
	if state == "file" {
		f.chore.Kind = MakesEmptyFile
	}
	f.returnTexts(map[string]string{"path": f.chore.Path, "state": state})
}

// Status is a call that asks what is at a path.
type Status struct {
	Path string
	// Algorithm is that of the checksum, if one is asked for.
	Algorithm string
	call      *Call
}

// StatusOf returns the request as one, if it is.
func StatusOf(request Request, disk Disk) (Status, bool) {
	if request.Module.Name != "stat" {
		return Status{}, false
	}
	var err error
	request.Args, err = request.Module.canonical(request.Args)
	f := &follower{Call: &Call{Request: request}, Disk: disk}
	status := Status{Path: f.place("path"), call: f.Call}
	if f.Bool("get_checksum", true) {
		status.Algorithm = f.checksumAlgorithm()
	}
	return status, err == nil && f.errors == nil && f.split == nil && !f.declined
}

// Absent returns the result for a path where there is nothing.
func (Status) Absent() *value.Dict {
	return value.NewDict().With("stat", value.NewDict().With("exists", value.Bool(false)))
}

// Present returns the result for a file or a folder that is only followed. checksum is nil if it cannot be told.
func (s Status) Present(isFolder bool, checksum value.Value) *value.Dict {
	kind, c := ir.Text("file"), s.call
	if isFolder {
		kind = "directory"
	}
	status := c.pathStatus(c.Text("path"), kind, func(name string, _ ir.Property, of ir.Type) ir.Expr { return c.Var(name, of) })
	for _, key := range status.Keys() {
		field, _ := status.Get(key)
		if _, late := value.RunTimeSource(field); late {
			status.Set(key, c.unsupported(string(key.(value.String))))
		}
	}
	for _, known := range pathKinds {
		status.With(known.field, value.Bool(string(known.kind) == string(kind)))
	}
	for _, name := range strings.Fields("executable blocks block_size device_type mimetype charset version attributes attr_flags") {
		status.With(name, c.unsupported(name))
	}
	if !isFolder && s.Algorithm != "" {
		status.With("checksum", cmp.Or(checksum, c.unsupported("checksum")))
	}
	for _, name := range []string{"exists", "readable", "writeable"} {
		status.With(name, value.Bool(true))
	}
	return value.NewDict().With("stat", status)
}
