package module

import (
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "pause",
		Options:     options("seconds minutes prompt echo"),
		Unsupported: []string{"start", "stop", "delta", "stdout"},
		Traits:      Traits{Async: NeverAsync},
		Lower:       lowerPause,
	})
}

// maxPauseSeconds is a year.
const maxPauseSeconds = 365 * 24 * 60 * 60

func lowerPause(c *Call) {
	c.Exclusive("seconds", "minutes")
	option, unit := "seconds", 1
	if c.Has("minutes") {
		option, unit = "minutes", 60
	}
	if !c.Has(option) {
		c.Reject("prompt", "pause would wait for a person, and nobody watches a compiled run", `give it "seconds", or decide with a variable`)
		return
	}
	amount, err := strconv.ParseFloat(strings.TrimSpace(c.String(option, "0")), 64)
	if err != nil || !(amount*float64(unit) <= maxPauseSeconds) {
		c.Reject(option, option+" must be a number, and come to less than a year", "write a number such as 30")
		return
	}
	if prompt := c.Text("prompt"); prompt != nil {
		c.Emit(&ir.Print{Message: prompt})
	}
	// Ansible drops a fraction, and never pauses for less than a second.
	seconds := max(int(max(amount, 0))*unit, 1)
	c.Emit(&ir.Run{Argv: ir.Texts("sleep", strconv.Itoa(seconds)), Observes: true, IgnoresEnv: true})
	c.Return("echo", value.Bool(c.Bool("echo", true)))
	c.Return("rc", value.Int(0))
	c.Return("stderr", value.String(""))
	c.Return("user_input", value.String(""))
}
