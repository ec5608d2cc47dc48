package module

import (
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

const scriptOptions = "chdir creates removes executable"

func init() {
	register(&Module{
		Name:          "script",
		Options:       options("cmd decrypt", scriptOptions),
		FreeForm:      "cmd",
		InlineOptions: strings.Fields(scriptOptions),
		OnFailure:     runFields,
		Traits:        Traits{Async: NeverAsync},
		Lower:         lowerScript,
	})
}

// firstWord matches a command line up to the end of its first word.
var firstWord = regexp.MustCompile(`^\s*(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+`)

func lowerScript(c *Call) {
	if !c.Require("cmd") {
		return
	}
	name, arguments := c.scriptLine()
	if name == "" {
		return
	}
	stocked, isStocked := c.stocked(name, false)
	script := stocked.Path
	if !isStocked {
		script = c.scriptInProject(name)
	}
	if script == nil {
		return
	}
	// A shell reads the arguments, as in Ansible, and gets the script's path as $0.
	line := ir.Concat(ir.Text(`"$0"`), arguments)
	if interpreter := c.Text("executable"); interpreter != nil {
		line = ir.Concat(interpreter, ir.Text(" "), line)
	}
	summary := c.Var("msg", ir.String)
	c.skipWith(value.NewDict().With("msg", c.Unknown(summary)))
	c.emitRun(&ir.Run{
		Argv: ir.Items{ir.Text(defaultShell), ir.Text("-c"), line}, Script: script, Stocked: isStocked,
		Dir: c.Path("chdir"), Creates: c.Path("creates"), Removes: c.Path("removes"), KeepLineEnds: true, Summary: summary,
	})
}

// scriptInProject returns the content of a script, or nil after an error.
func (c *Call) scriptInProject(name string) ir.Expr {
	path, err := c.Find("files", name)
	if err != nil {
		c.Abort("cmd", err)
		return nil
	}
	content, err := c.embedded(path)
	if c.Report("cmd", err); err != nil {
		return nil
	}
	script, _ := value.StringExpr(content)
	return script
}

// scriptLine parts the script's name, which must be known, from its arguments.
// The name is empty after an error.
func (c *Call) scriptLine() (name string, arguments ir.Expr) {
	parts := ir.Pieces(c.Text("cmd"))
	head, known := ir.Known(parts[0])
	word := firstWord.FindString(head)
	if !known || len(parts) > 1 && word == head {
		c.Report("cmd", value.NotKnown(c.Value("cmd"), "the name of a script"))
		return "", nil
	}
	names, _ := ir.KnownList(c.shellWords("cmd", ir.Text(word)))
	if len(names) != 1 || names[0] == "" {
		c.Reject("cmd", "script has no file to run", `write it as in "script: setup.sh --quiet"`)
		return "", nil
	}
	return names[0], ir.Concat(ir.Text(head[len(word):]), ir.Concat(parts[1:]...))
}
