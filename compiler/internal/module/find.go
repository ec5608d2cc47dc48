package module

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	const byGrep, byFind = "run grep -l in a command", "run find in a command"
	register(&Module{
		Name: "find",
		Options: options("paths|name|path patterns|pattern excludes|exclude use_regex file_type recurse depth hidden follow",
			"size age age_stamp contains read_whole_file get_checksum", checksumAlgorithmOption),
		Refused: map[string]string{
			"encoding": byGrep, "mode": byFind, "exact_mode": byFind, "limit": byFind,
		},
		Unsupported: []string{"skipped_paths", "msg"},
		Lower:       lowerFind,
		Look:        lookFind,
	})
}

func lowerFind(c *Call) {
	if !c.Require("paths") {
		return
	}
	find := c.findCriteria()
	find.In = expandedEach(cmp.Or[ir.Expr](c.List("paths"), ir.Items{}))
	find.Paths, find.Examined = c.Var("files", ir.List), c.Output("examined", ir.Int)
	if c.Bool("recurse", false) && find.Depth != 0 {
		c.Unsupported("examined") // Ansible also counts a level that it does not search.
	}
	if find.Depth < 0 {
		find.In, find.Depth = ir.Items{}, 1
	}
	c.Emit(find)
	if c.Bool("use_regex", false) {
		c.sift(find.Paths)
	} else {
		find.Names, find.Except = c.filledList("patterns"), c.filledList("excludes")
		if names, _ := ir.KnownList(c.List("patterns")); find.Names == nil && len(names) > 0 {
			find.Names = ir.Texts("/") // An empty pattern matches no name, and nor does this.
		}
	}
	c.Return("files", c.foundFiles(find.Paths))
	c.Return("matched", c.Unknown(ir.OpCount.Of(find.Paths)))
}

// findCriteria reads all that selects a path, but for its name. With a negative Depth, nothing is found.
func (c *Call) findCriteria() *ir.Find {
	find := &ir.Find{
		Depth: 1, Hidden: c.Bool("hidden", false), Follow: c.Bool("follow", false),
		Type:  strings.TrimPrefix(c.OneOf("file_type", "file", "any", "directory", "file", "link"), "any"),
		Size:  c.bound("size", "10m", map[string]int64{"b": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}),
		Age:   c.bound("age", "2d", map[string]int64{"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}),
		AgeOf: c.OneOf("age_stamp", "mtime", "atime", "ctime", "mtime"),
	}
	if depth := c.Int("depth", 0); c.Bool("recurse", false) {
		find.Depth = depth
	}
	if source := c.String("contains", ""); c.Has("contains") && find.Type == "file" {
		find.Content, find.WholeFile = &ir.Pattern{Source: ir.Text(source)}, c.Bool("read_whole_file", false)
		if !find.WholeFile {
			find.Content.Source = fromStart(source)
		}
		c.prepare("contains", find.Content)
	}
	return find
}

// sift keeps the paths whose last part the regular expressions select.
func (c *Call) sift(paths *ir.Var) {
	index := c.Var("i", ir.Int)
	path := ir.OpItem.Of(paths, index)
	name := ir.OpItem.Of(ir.OpSplit.Of(path, ir.Text("/")), ir.Number(-1))
	anyMatches := func(option string, ifNone ir.Truth) ir.Expr {
		var matches []ir.Expr
		for _, source := range c.Strings(option) {
			pattern := ir.Pattern{Source: fromStart(source)}
			c.prepare(option, &pattern)
			matches = append(matches, ir.OpIntLess.Of(ir.Number(0), ir.OpCount.Of(&ir.Search{Pattern: pattern, Subject: name})))
		}
		if len(matches) == 0 {
			return ifNone
		}
		return ir.Or(matches...)
	}
	selected := ir.And(anyMatches("patterns", true), ir.Not(anyMatches("excludes", false)))
	c.Emit(&ir.Set{Var: paths, Value: &ir.Collect{Count: ir.OpCount.Of(paths), Index: index, Where: selected, Yield: path}})
}

// fromStart returns a pattern that searches as Python's re.match does.
func fromStart(source string) ir.Expr {
	flags := leadingFlags.FindString(source)
	return ir.Text(flags + `\A(?:` + source[len(flags):] + ")")
}

var (
	leadingFlags = regexp.MustCompile(`^\(\?[a-zA-Z]+\)`)
	quantity     = regexp.MustCompile(`^(-?)(\d+)([a-z]?)$`)
)

// bound reads a number with an optional unit, which is an upper bound if it is negative.
func (c *Call) bound(name, example string, units map[string]int64) *ir.Bound {
	if c.Known(name) == nil {
		return nil
	}
	text := c.String(name, "")
	if parts := quantity.FindStringSubmatch(strings.ToLower(text)); parts != nil {
		unit, known := units[parts[3]]
		number, err := strconv.ParseInt(parts[2], 10, 64)
		unit = max(unit, 1)
		if err == nil && (known || parts[3] == "") && number*unit/unit == number {
			return &ir.Bound{Limit: number * unit, AtMost: parts[1] == "-" && number != 0}
		}
	}
	c.Report(name, value.Raise("%q is not a valid %s", text, name).WithHint("write it as %s for at least, or -%[1]s for at most", example))
	return nil
}

// foundFiles returns the records of a list of paths. A field that is read is
// probed for all of them at once.
func (c *Call) foundFiles(paths *ir.Var) value.Value {
	look, columns := inspection{call: c, path: paths}, map[ir.Property]*ir.Var{}
	record := func(index ir.Expr) *value.Dict {
		cell := func(name string, property ir.Property, of ir.Type) ir.Expr {
			if columns[property] == nil {
				columns[property] = look.probe(name, property, ir.List)
			}
			text := ir.OpItem.Of(columns[property], index)
			switch of {
			case ir.Int:
				return integer(text)
			case ir.Float:
				return ir.OpToFloat.Of(text, ir.OpFloat.Of(ir.Text("0")))
			default:
				return text
			}
		}
		return c.pathStatus(ir.OpItem.Of(paths, index), cell("type", ir.PathType, ir.String), cell)
	}
	// The probes must be among the call's steps, and records are made only later.
	record(ir.Number(0))
	var digests ir.Expr
	if algorithm := c.checksumAlgorithm(); c.Bool("get_checksum", false) {
		digests = look.digest("checksum", algorithm, ir.List)
	}
	return &value.Series{Length: ir.OpCount.Of(paths), From: c.Source(), At: func(index ir.Expr) value.Value {
		if digests == nil {
			return record(index)
		}
		return record(index).With("checksum", c.fieldIfSet("checksum", ir.OpItem.Of(digests, index)))
	}}
}
