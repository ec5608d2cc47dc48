package shell

import (
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// prober returns the runtime function that answers a probe in $r, and its arguments.
type prober func(*emitter, *ir.Probe) (function string, args []word)

// probers has the prober of each property. Other files add theirs.
var probers = map[ir.Property]prober{
	ir.PathExists:      ofPath("path_exists"),
	ir.PathType:        following("path_type"),
	ir.PathMode:        following("path_status", "%04a", "''"),
	ir.PathPermissions: following("path_permissions"),
	ir.PathUID:         following("path_status", "%u", "0"),
	ir.PathGID:         following("path_status", "%g", "0"),
	ir.PathOwner:       following("path_status", "%U", "''"),
	ir.PathGroup:       following("path_status", "%G", "''"),
	ir.PathSize:        following("path_status", "%s", "0"),
	ir.PathInode:       following("path_status", "%i", "0"),
	ir.PathDevice:      following("path_status", "%d", "0"),
	ir.PathLinks:       following("path_status", "%h", "0"),
	ir.PathAccessed:    following("path_time", "'%X %x'"),
	ir.PathModified:    following("path_time", "'%Y %y'"),
	ir.PathChanged:     following("path_time", "'%Z %z'"),
	ir.PathTarget:      ofPath("path_target"),
	ir.PathResolved:    ofPath("path_resolved"),
	ir.PathReadable:    ofPath("path_allows", "-r"),
	ir.PathWritable:    ofPath("path_allows", "-w"),
	ir.PathExecutable:  ofPath("path_allows", "-x"),
	ir.PathBase64:      ofPath("path_base64"),
	ir.PathMIME:        ofPath("path_mime"),
	ir.Chance:          func(e *emitter, p *ir.Probe) (string, []word) { return "draw", []word{e.word(p.Of)} },
	ir.PathDigest: func(e *emitter, p *ir.Probe) (string, []word) {
		return following("path_digest", e.literal(p.Algorithm))(e, p)
	},
}

// ofPath is the prober whose function takes a path after these arguments. For a
// List, path_NAME becomes each_NAME, which takes that first.
func ofPath(function string, args ...word) prober {
	return func(e *emitter, p *ir.Probe) (string, []word) {
		if p.Of.Type() != ir.List {
			return function, []word{together(args...), e.path(p.Of)}
		}
		return "each_" + strings.TrimPrefix(function, "path_"), []word{e.word(p.Of), together(args...)}
	}
}

// following is ofPath for a function that is also told whether to follow a link.
func following(function string, args ...word) prober {
	return func(e *emitter, p *ir.Probe) (string, []word) {
		follow := word("''")
		if p.Follow {
			follow = "-L"
		}
		return ofPath(function, together(args...), follow)(e, p)
	}
}

func init() {
	action(func(e *emitter, p *ir.Probe) {
		probe, ok := probers[p.Property]
		if !ok {
			e.unknown(p)
			return
		}
		function, args := probe(e, p)
		e.call(function, args...)
		e.line(e.variable(p.Into) + "=$r")
	})
	action(func(e *emitter, f *ir.Find) {
		args := []word{e.option("in", f.In), e.amount("depth", f.Depth), "type=" + e.literal(f.Type), e.option("names", f.Names), e.option("except", f.Except),
			flag("hidden", f.Hidden), flag("follow", f.Follow), e.bound("size", f.Size), e.bound("age", f.Age)}
		if f.Age != nil {
			args = append(args, e.option("age_of", map[string]ir.Text{"atime": "%X", "mtime": "%Y", "ctime": "%Z"}[f.AgeOf]))
		}
		compile := e.lineTest
		if f.WholeFile {
			compile = e.matcherProgram
			e.enable("regex.long")
		}
		args = append(args, e.option("regexp", compile(f.Content)), flag("whole", f.WholeFile))
		e.call("find_paths", append(args, e.into("paths", f.Paths), e.into("examined", f.Examined))...)
	})
}

func (e *emitter) bound(name string, b *ir.Bound) word {
	if b == nil {
		return ""
	}
	sign := "+"
	if b.AtMost {
		sign = "-"
	}
	return e.option(name, ir.Text(sign+strconv.FormatInt(b.Limit, 10)))
}
