package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:          "raw",
		Options:       options("free_form executable"),
		FreeForm:      "free_form",
		InlineOptions: []string{"executable"},
		OnFailure:     runFields,
		Traits:        Traits{Async: NeverAsync},
		Lower: func(c *Call) {
			if c.Require("free_form") {
				c.emitRun(&ir.Run{Argv: c.inShell(c.Text("free_form")), IgnoresEnv: true, KeepLineEnds: true})
			}
			c.skipWith(value.NewDict().With("failed", value.Bool(false)))
		},
	})
}
