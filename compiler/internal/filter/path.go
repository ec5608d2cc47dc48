package filter

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// These are Python's os.path, which unlike Go's path leaves a path as it is written.
var pathFilters = table{
	"basename":       pathPart(baseName, baseNameOnNode),
	"dirname":        pathPart(dirName, dirNameOnNode),
	"normpath":       withNodeForm(plainText(normalPath), onNodeString(normalPathOnNode)),
	"splitext":       {Run: onString(splitExtension), OnNode: onNodeString(splitExtensionOnNode)},
	"path_join":      {Accepts: jinja.RunTime, Run: joinPath},
	"relpath":        {Params: params{optional("start", value.String("."))}, Run: onString(relativePath)},
	"commonpath":     {Run: commonPath},
	"win_basename":   plainText(func(p string) string { return splitWindows(p).name }),
	"win_dirname":    plainText(func(p string) string { return splitWindows(p).folder }),
	"win_splitdrive": {Run: onString(func(_ *jinja.Call, p string) (value.Value, error) { return pair(splitDrive(p)), nil })},
}

var pathTests = aliased(table{
	"abs": {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) {
		p, ok := value.StringExpr(c.Operand)
		if !ok {
			return nil, wrongOperand(c, "a string")
		}
		return c.Result(isAbsolute(p)), nil
	}},
}, map[string]string{"is_abs": "abs"})

func pathPart(known func(string) string, onNode func(ir.Expr) ir.Expr) jinja.Function {
	return jinja.Function{Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) {
		p, ok := value.StringExpr(c.Operand)
		if !ok {
			return nil, wrongOperand(c, "a string")
		} else if text, ok := ir.Known(p); ok {
			return value.String(known(text)), nil
		}
		return c.Result(onNode(p)), nil
	}}
}

var slash, nothing = ir.Text("/"), ir.Text("")

func baseName(p string) string { return p[strings.LastIndexByte(p, '/')+1:] }

func baseNameOnNode(p ir.Expr) ir.Expr { return ir.OpItem.Of(ir.OpSplit.Of(p, slash), ir.Number(-1)) }

func dirName(p string) string {
	head := p[:strings.LastIndexByte(p, '/')+1]
	return cmp.Or(strings.TrimRight(head, "/"), head)
}

func dirNameOnNode(p ir.Expr) ir.Expr {
	head := ir.OpSubstring.Of(p, ir.Number(0), ir.OpSubtract.Of(ir.OpLength.Of(p), ir.OpLength.Of(baseNameOnNode(p))))
	trimmed := ir.OpTrimRight.Of(head, slash)
	return ir.Select(ir.OpEqual.Of(trimmed, nothing), head, trimmed)
}

func isAbsolute(p ir.Expr) ir.Expr {
	if text, ok := ir.Known(p); ok {
		return ir.Truth(path.IsAbs(text))
	}
	return ir.OpHasPrefix.Of(p, slash)
}

// takesName returns whether a name can follow p with no slash between.
func takesName(p ir.Expr) ir.Expr {
	if text, ok := ir.Known(p); ok {
		return ir.Truth(baseName(text) == "")
	}
	return ir.OpHasSuffix.Of(ir.Concat(slash, p), slash)
}

func normalPath(p string) string {
	if strings.HasPrefix(p, "//") && !strings.HasPrefix(p, "///") {
		return "/" + path.Clean(p) // POSIX lets two slashes mean something else than one
	}
	return path.Clean(p)
}

func normalPathOnNode(c *jinja.Call, p ir.Expr) (value.Value, error) {
	return c.Result(ir.OpNormalPath.Of(p)), nil
}

func splitExtension(_ *jinja.Call, p string) (value.Value, error) {
	extension := path.Ext(strings.TrimLeft(baseName(p), "."))
	return pair(strings.TrimSuffix(p, extension), extension), nil
}

func splitExtensionOnNode(c *jinja.Call, p ir.Expr) (value.Value, error) {
	parts := ir.OpSplit.Of(ir.OpTrimLeft.Of(baseNameOnNode(p), ir.Text(".")), ir.Text("."))
	extension := ir.Select(value.IntLess(ir.Number(1), ir.OpCount.Of(parts)), ir.Concat(ir.Text("."), ir.OpItem.Of(parts, ir.Number(-1))), nothing)
	stem := ir.OpSubstring.Of(p, ir.Number(0), ir.OpSubtract.Of(ir.OpLength.Of(p), ir.OpLength.Of(extension)))
	return value.NewTuple(c.Result(stem), c.Result(extension)), nil
}

const maxPathParts = 256

func joinPath(c *jinja.Call) (value.Value, error) {
	if c.Operand.TypeName() == "str" {
		return c.Operand, nil
	}
	parts, err := itemsOf(c.Operand)
	if err != nil {
		return nil, err
	} else if len(parts) == 0 || c.Operand.TypeName() == "dict" {
		return nil, wrongOperand(c, "a list of one or more strings")
	} else if len(parts) > maxPathParts {
		return nil, value.Refuse("a path cannot be joined from more than %d parts", maxPathParts).WithHint("use join('/')")
	}
	return value.Across(parts, func(parts []value.Value) (value.Value, error) {
		// The parts after the last absolute one count, so the path grows from the right.
		var joined ir.Expr = nothing
		var complete ir.Expr = ir.Truth(false)
		for i, part := range slices.Backward(parts) {
			p, ok := value.StringExpr(part)
			if !ok {
				return nil, value.Raise("a part of a path must be a string, not %s", part.TypeName())
			}
			bare := ir.Or(ir.Truth(i == len(parts)-1), takesName(p))
			joined = ir.Concat(ir.Select(complete, nothing, ir.Concat(p, ir.Select(bare, nothing, slash))), joined)
			complete = ir.Or(complete, isAbsolute(p))
		}
		return c.Result(joined), nil
	})
}

func pathSteps(p string) []string {
	return slices.DeleteFunc(strings.Split(p, "/"), func(step string) bool { return step == "" || step == "." })
}

func sharedSteps(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func relativePath(c *jinja.Call, p string) (value.Value, error) {
	start := c.String("start")
	to, from := pathSteps(path.Clean(p)), pathSteps(path.Clean(start))
	if p == "" {
		return nil, value.Raise("the path is empty")
	} else if path.IsAbs(p) != path.IsAbs(start) || slices.Contains(to, "..") || slices.Contains(from, "..") {
		return nil, value.Refuse("the way from %q to %q depends on the folder in which Ansible runs", start, p).WithHint("give two absolute paths")
	}
	shared := sharedSteps(to, from)
	return value.String(path.Clean(strings.Repeat("../", len(from)-shared) + strings.Join(to[shared:], "/"))), nil
}

func commonPath(c *jinja.Call) (value.Value, error) {
	list, ok := c.Operand.(*value.List)
	if !ok || list.Len() == 0 {
		return nil, wrongOperand(c, "a list of one or more strings")
	}
	first, _ := list.At(0).(value.String)
	common, absolute := pathSteps(string(first)), path.IsAbs(string(first))
	for _, item := range list.Items() {
		p, ok := item.(value.String)
		if !ok || path.IsAbs(string(p)) != absolute {
			return nil, value.Raise("the paths must be strings, and all absolute or all relative")
		}
		common = common[:sharedSteps(common, pathSteps(string(p)))]
	}
	if absolute {
		return value.String("/" + strings.Join(common, "/")), nil
	}
	return value.String(strings.Join(common, "/")), nil
}

// windowsDrive matches a letter and a colon, or \\server\share.
var windowsDrive = regexp.MustCompile(`(?is)^(?:[\\/]{2}(?:\?[\\/]UNC[\\/])?[^\\/]*(?:[\\/][^\\/]*)?|[^\\/]:)`)

func splitDrive(p string) (drive, rest string) {
	drive = windowsDrive.FindString(p)
	return drive, p[len(drive):]
}

type windowsPath struct{ folder, name string }

func splitWindows(p string) windowsPath {
	drive, rest := splitDrive(p)
	cut := strings.LastIndexAny(rest, `\/`) + 1
	folder := cmp.Or(strings.TrimRight(rest[:cut], `\/`), rest[:min(cut, 1)])
	return windowsPath{drive + folder, rest[cut:]}
}
