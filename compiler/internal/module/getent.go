package module

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:    "getent",
		Options: options("database key service split fail_key"),
		Traits:  Traits{Sets: SetsFacts},
		Lower:   lowerGetent,
	})
}

func lowerGetent(c *Call) {
	c.Require("database")
	query := facts.Query{Database: c.String("database", ""), Service: c.Text("service"), Separator: c.Text("split")}
	if query.Separator == nil && slices.Contains([]string{"passwd", "shadow", "group", "gshadow"}, query.Database) {
		query.Separator = ir.Text(":")
	}
	if c.Has("key") {
		query.Key = c.settled("key", c.textOr("key", ""))
	}
	entries, status := query.Ask(c.Later(), c.Pos)
	const notFound, noSuchKey = "2", ir.Text("One or more supplied key could not be found in the database.")
	problem := ir.Select(equals(status, notFound), noSuchKey,
		ir.Select(equals(status, "1"), ir.Text("Missing arguments, or database unknown."),
			ir.Select(equals(status, "3"), ir.Text("Enumeration not supported on this database."), ir.Text("getent could not be run"))))
	succeeds := ir.Or(equals(status, "0"), ir.And(ir.Truth(!c.Bool("fail_key", true)), equals(status, notFound)))
	c.Emit(&ir.If{Cond: ir.Not(succeeds), Then: []ir.Step{&ir.Fail{Message: problem}}})
	if !c.Bool("fail_key", true) {
		c.Return("msg", c.fieldIf(equals(status, notFound), "msg", noSuchKey))
	}
	c.addFact("getent_"+query.Database, entries)
}
