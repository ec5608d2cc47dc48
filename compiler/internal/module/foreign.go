package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Foreign returns a module that rolec lacks, and whose own code the node runs.
// Modules are compared by their address, so the caller keeps one for each code.
func Foreign(code *ir.ModuleCode) *Module {
	return &Module{Name: code.Name, Code: code, AnyOption: true, Lower: lowerForeign}
}

func lowerForeign(c *Call) {
	given := value.NewDict()
	for _, arg := range c.Args {
		given.With(arg.Name, arg.Value)
	}
	arguments, err := value.ToData(given)
	c.Report("", err)
	step := &ir.Module{Code: c.Module.Code, Arguments: arguments, Answer: c.Var("answer", ir.Data)}
	if named := c.Variable("ansible_" + step.Code.Interpreter + "_interpreter"); value.Fault(named) == nil {
		step.Interpreter, err = value.Text(named)
		c.Report("", err)
	}
	c.Emit(step)
}
