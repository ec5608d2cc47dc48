package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:          "shell",
		Options:       options("cmd argv", runOptions),
		FreeForm:      "cmd",
		InlineOptions: strings.Fields(runOptions),
		OnFailure:     runFields,
		Traits:        Traits{Async: Detaches},
		Lower:         lowerShell,
	})
}

func lowerShell(c *Call) {
	argv, line := c.commandLine()
	if line != nil {
		c.Return("cmd", c.Unknown(line))
	} else {
		c.Return("cmd", c.Unknown(argv))
		line = ir.OpJoin.Of(mapItems(argv, func(word ir.Expr) ir.Expr { return ir.OpShellQuote.Of(word) }), ir.Text(" "))
	}
	if c.Has("executable") {
		c.runCommand(c.inShell(line))
		return
	}
	shell, err := value.Text(c.Variable("ansible_shell_executable"))
	c.Report("", err)
	c.runCommand(ir.Items{shell, ir.Text("-c"), line})
}
