package module

import "github.com/rolec/rolec/compiler/internal/facts"

func init() {
	register(&Module{
		Name:    "setup",
		Aliases: []string{"gather_facts"},
		Options: options("gather_subset filter gather_timeout parallel fact_path"),
		Traits:  Traits{Sets: SetsFacts, GathersFacts: true},
		Lower:   lowerSetup,
	})
}

func lowerSetup(c *Call) {
	filter, err := facts.FilterFor(c.Strings("filter"))
	if err != nil {
		c.Reject("filter", "a pattern in filter has a range that runs backwards", "write the lower end first, as in [0-9]")
	}
	request := facts.Request{Subsets: c.Strings("gather_subset"), Filter: filter}
	if c.Has("fact_path") {
		request.LocalFolder = c.Path("fact_path")
	}
	if machine := c.Machine(); machine.Delegate {
		c.Return("ansible_facts", facts.AsVariables(machine.Gather(request, nil, c.Pos)))
	} else {
		c.gather(machine.Gather(request, c.Later(), c.Pos))
	}
}
