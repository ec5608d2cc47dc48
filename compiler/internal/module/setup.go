package module

import "github.com/rolec/rolec/compiler/internal/facts"

func init() {
	// The options only narrow what Ansible gathers, to save time. Here a fact
	// costs nothing unless it is read.
	register(&Module{
		Name:    "setup",
		Aliases: []string{"gather_facts"},
		Options: options("gather_subset filter gather_timeout parallel"),
		Refused: map[string]string{"fact_path": "read the file with slurp or a command"},
		Lower: func(c *Call) {
			gathered := c.Machine().Gather(c.Later(), c.Pos)
			c.Return("ansible_facts", facts.AsVariables(gathered))
			c.Assign(Assignment{Gathered: gathered, Prefix: facts.Prefix})
		},
	})
}
