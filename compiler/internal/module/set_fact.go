package module

import "github.com/rolec/rolec/compiler/internal/value"

func init() {
	register(&Module{
		Name:      "set_fact",
		AnyOption: true,
		Traits:    Traits{Computes: true, Sets: SetsArguments},
		Lower:     lowerSetFact,
	})
}

func lowerSetFact(c *Call) {
	facts := value.NewDict()
	for _, arg := range c.Args {
		if arg.Name == "cacheable" {
			continue
		}
		if err := value.CheckName(arg.Name); err != nil {
			c.Abort(arg.Name, value.At(arg.NamePos, err))
		}
		if mayBe(arg.Value, value.Omit{}) {
			c.splitOn(arg.Value)
		} else {
			facts.With(arg.Name, arg.Value)
		}
	}
	if len(c.Args) == 0 {
		c.Reject("", "set_fact sets no variable", `add one, as in "name: value"`)
	}
	c.Return("ansible_facts", facts)
	c.Assign(Assignment{Facts: facts, Cached: c.Bool("cacheable", false)})
}
