package module

import "github.com/rolec/rolec/compiler/internal/value"

// These ask whether the host can be reached, and a compiled program is already there.
func init() {
	register(&Module{Name: "ping", Options: options("data"), Lower: func(c *Call) {
		data := c.String("data", "pong")
		if data == "crash" {
			c.Report("data", value.Raise("ping is asked to fail").WithHint("use the fail module"))
		}
		c.Return("ping", value.String(data))
	}})
	register(&Module{
		Name:    "wait_for_connection",
		Options: options("connect_timeout delay sleep timeout"),
		Lower:   func(c *Call) { c.Return("elapsed", value.Int(0)) },
	})
}
