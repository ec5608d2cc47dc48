package module

import "github.com/rolec/rolec/compiler/internal/facts"

func init() {
	register(&Module{Name: "service_facts", Traits: Traits{Sets: SetsFacts}, Lower: func(c *Call) { c.addFact("services", facts.Services(c.Later(), c.Pos)) }})
}
