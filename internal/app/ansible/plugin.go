package ansible

import (
	"context"
	_ "embed"

	"github.com/rolec/rolec/internal/shared/answers"
)

//go:embed plugin.py
var pluginSource string

// CallPlugin runs a filter, a test or a lookup. printed and err are as for [Process.Call].
func (p *Process) CallPlugin(ctx context.Context, python answers.Python, call *answers.PythonCall) (yield answers.Yield, printed string, err error) {
	printed, err = p.Call(ctx, python, Operation{Name: "plugin", Source: pluginSource}, call, &yield)
	return yield, printed, err
}
