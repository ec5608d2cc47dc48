package module

import (
	"crypto"
	_ "crypto/md5" // each of these registers its digests with package crypto
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
)

// look is a call that reads the controller's files. Its methods are all the aspects that it sees of them.
type look struct {
	*Call
	// withheld has what stands for the arguments and the answers that may not be known.
	withheld []value.Value
}

// newLook returns nil if the call has withheld arguments. The named fields are then withheld too.
func newLook(c *Call, fields ...string) *look {
	l := &look{Call: c}
	if slices.ContainsFunc(c.Args, func(arg Arg) bool { return value.HoldsSecret(arg.Value) }) {
		l.withhold(fields...)
		return nil
	}
	return l
}

// withhold returns fields that change with the arguments, and with whatever is withheld.
func (l *look) withhold(fields ...string) {
	inputs := slices.Clone(l.withheld)
	for _, arg := range l.Args {
		inputs = append(inputs, arg.Value)
	}
	for _, name := range fields {
		l.Return(name, value.Derive(l.Module.Name+" "+name, inputs...))
	}
}

// conclude sets fields of the result, which are all withheld if anything that was looked at is.
func (l *look) conclude(fields *value.Dict) {
	for name, v := range fields.All() {
		if name := string(name.(value.String)); len(l.withheld) > 0 {
			l.withhold(name)
		} else {
			l.Return(name, v)
		}
	}
}

// see gives an empty text for what is withheld.
func (l *look) see(path project.Path, aspect string, see func() string) string {
	seen, withheld := l.Controller.See(path, aspect, see)
	if withheld != nil {
		l.withheld = append(l.withheld, withheld)
		return ""
	}
	return seen
}

// leaveToAnsible declines a call that has met something of which it cannot be sure.
func (l *look) leaveToAnsible(problem string) {
	l.Decline("", problem, "name a path that has no such thing in it")
}

// pathKind is a value of ir.PathType, or the system's words for why a path has none.
type pathKind string

// The kinds of path, and the errors, that are told apart.
const (
	kindFile      pathKind = "file"
	kindDirectory pathKind = "directory"
	kindLink      pathKind = "link"
	kindMissing   pathKind = "No such file or directory"
	kindNoFolder  pathKind = "Not a directory"
	kindForbidden pathKind = "Permission denied"
	// kindUnknown is for an error that is not the system's.
	kindUnknown pathKind = "Unknown"
)

// pathKinds has the field of a result that says so, for each kind of path.
var pathKinds = []struct {
	field string
	kind  pathKind
	mode  fs.FileMode
}{
	{"isdir", kindDirectory, fs.ModeDir},
	{"ischr", "character", fs.ModeDevice | fs.ModeCharDevice},
	{"isblk", "block", fs.ModeDevice},
	{"isreg", kindFile, 0},
	{"isfifo", "fifo", fs.ModeNamedPipe},
	{"islnk", kindLink, fs.ModeSymlink},
	{"issock", "socket", fs.ModeSocket},
}

func (k pathKind) exists() bool { return k != "" && k[0] >= 'a' }

func kindOf(path project.Path, follow bool) pathKind {
	info, err := path.Status(follow)
	if errors.Is(err, fs.ErrNotExist) {
		return kindMissing
	} else if number, ok := errors.AsType[syscall.Errno](err); ok {
		return pathKind(strings.ToUpper(number.Error()[:1]) + number.Error()[1:])
	}
	for _, known := range pathKinds {
		if err == nil && info.Mode().Type() == known.mode {
			return known.kind
		}
	}
	return kindUnknown
}

func (l *look) kind(path project.Path, follow bool) pathKind {
	aspect := map[bool]string{false: "own type", true: "type"}[follow]
	kind := pathKind(l.see(path, aspect, func() string { return string(kindOf(path, follow)) }))
	if kind == kindUnknown {
		l.leaveToAnsible("rolec cannot tell what " + path.String() + " is")
	}
	return kind
}

// expand returns a name with what its leading ~ or variable stands for.
func (l *look) expand(option, name string) (string, bool) {
	if _, err := l.Controller.Locate(name); err != nil {
		l.Report(option, err)
		return "", false
	} else if !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, "$") {
		return name, true
	}
	first, _, _ := strings.Cut(name, "/")
	start, err := l.Controller.Locate(first)
	if err != nil {
		l.Report(option, err)
		return "", false
	}
	return start.Abs() + name[len(first):], true
}

// reach finds an expanded name as the kernel does: what comes before a "..", or a final slash, must be a folder or lead to one.
func (l *look) reach(name string, follow bool) (project.Path, pathKind) {
	parts := strings.Split(name, "/")
	path, err := l.Controller.Locate(map[bool]string{false: ".", true: "/"}[parts[0] == ""])
	if l.Report("", err); err != nil || name == "" {
		return path, kindMissing
	}
	for i, part := range parts {
		isFinalSlash := i == len(parts)-1 && (part == "" || part == ".")
		if part != ".." && !isFinalSlash {
			path = path.Join(part)
			continue
		}
		if kind := l.kind(path, true); kind != kindDirectory && kind.exists() {
			return path, kindNoFolder
		} else if kind != kindDirectory || isFinalSlash {
			return path, kind
		} else if l.kind(path, false) == kindLink {
			path = l.resolved(path)
		}
		path = path.Dir()
	}
	return path, l.kind(path, follow)
}

// resolved is seen from the path, so that it stays true of a project that has moved.
func (l *look) resolved(path project.Path) project.Path {
	from := path.Dir().Resolved()
	return from.Join(l.see(path, "destination", func() string {
		relative, _ := filepath.Rel(from.Abs(), path.Resolved().Abs()) // Both are absolute.
		return relative
	}))
}

func (l *look) linkTarget(path project.Path) string {
	return l.see(path, "target", func() string {
		target, _ := path.Link()
		return target
	})
}

// number sees a number in the status of a path that exists.
func (l *look) number(path project.Path, kind pathKind, aspect string, of func(fs.FileInfo) int64) int64 {
	follow := kind != kindLink
	number, _ := strconv.ParseInt(l.see(path, string(kind)+" "+aspect, func() string {
		info, err := path.Status(follow)
		if err != nil {
			return "" // It has gone since the task's turn.
		}
		return strconv.FormatInt(of(info), 10)
	}), 10, 64)
	return number
}

func (l *look) size(path project.Path, kind pathKind) int64 {
	return l.number(path, kind, "size", fs.FileInfo.Size)
}

func (l *look) permits(path project.Path, right project.Right) bool {
	aspect := map[project.Right]string{project.Read: "readable", project.Execute: "executable"}[right]
	return l.see(path, aspect, func() string { return strconv.FormatBool(path.Permits(right)) }) == "true"
}

var digestKinds = map[string]crypto.Hash{
	"md5": crypto.MD5, "sha1": crypto.SHA1, "sha224": crypto.SHA224, "sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
}

func (l *look) checksum(path project.Path, algorithm string) value.Value {
	if l.Unread {
		return value.String("")
	}
	digest := l.see(path, algorithm, func() string {
		digest, _ := path.Digest(digestKinds[algorithm])
		return digest
	})
	if digest == "" && len(l.withheld) == 0 {
		l.leaveToAnsible("rolec cannot read " + path.String())
	}
	return value.String(digest)
}

// ofOneCheckout lists the fields of stat and find that git does not keep. Of a mode, a umask spares only the owner's bits.
var ofOneCheckout = strings.Fields("mode uid gid inode dev nlink atime mtime ctime wusr wgrp rgrp xgrp woth roth xoth isuid isgid pw_name gr_name")

// status is pathStatus for a path on the controller.
func (l *look) status(name string, path project.Path, kind pathKind) *value.Dict {
	status := value.NewDict().With("path", value.String(name))
	for _, known := range pathKinds {
		status.With(known.field, value.Bool(kind == known.kind))
	}
	if kind == kindFile || kind == kindLink {
		status.With("size", value.Int(l.size(path, kind)))
	} else {
		l.lack(status, "size")
	}
	if kind == kindLink { // Its mode differs by system.
		l.lack(status, "rusr", "xusr")
	} else {
		bits := l.number(path, kind, "owner's rights", func(info fs.FileInfo) int64 { return int64(info.Mode() & 0o500) })
		status.With("rusr", value.Bool(bits&0o400 != 0)).With("xusr", value.Bool(bits&0o100 != 0))
	}
	l.lack(status, ofOneCheckout...)
	return status
}
