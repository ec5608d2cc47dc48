package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:          "shell",
		Options:       options("cmd argv", runOptions),
		FreeForm:      "cmd",
		InlineOptions: strings.Fields(runOptions),
		Withheld:      runTimes,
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
	c.runCommand(c.inShell(line))
}
