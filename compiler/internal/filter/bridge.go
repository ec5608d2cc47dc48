package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

type evaluator interface {
	Method(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error)
	Operate(operator string, a, b value.Value) (value.Value, error)
}

func bridge(c *jinja.Call) evaluator { return any(c).(evaluator) }
