package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func (t *textStatement) execute(s site, out *output) error { return out.add(s, t.text) }

func (p *printStatement) execute(s site, out *output) error {
	if out.muted {
		return nil
	}
	v, err := s.eval(p.value)
	if _, undefined := v.(value.Undefined); err == nil && (!undefined || !out.discarded) {
		err = out.add(s, s.asWritten(v, p.source))
	}
	if err == nil || !out.tolerant || len(s.run.errors) >= maxErrors {
		return err
	}
	placed := s.locate(err)
	if !s.run.hasReported(placed) {
		s.run.errors = append(s.run.errors, placed)
	} else if !value.IsRaised(err) {
		return err // reaching a limit is too costly to do in every round of a loop
	}
	return s.run.spend(reportSteps, 0)
}

// reportSteps is what making an error costs, against maxSteps.
const reportSteps = 1000

func (r *run) hasReported(err error) bool {
	return slices.ContainsFunc(r.errors, func(earlier error) bool { return earlier.Error() == err.Error() })
}

// test evaluates a condition.
func (s site) test(e expression) (v value.Value, holds ir.Expr, from value.Source, err error) {
	v, err = s.eval(e)
	if err != nil {
		return nil, nil, from, err
	}
	holds, err = value.Truth(v)
	if err != nil {
		return nil, nil, from, err
	}
	if _, known := holds.(ir.Truth); !known {
		from = value.SourceOf(v)
	}
	return v, holds, from, nil
}

func (i *ifStatement) execute(s site, out *output) error {
	_, holds, from, err := s.test(i.test)
	switch {
	case err != nil:
		return err
	case holds == ir.Truth(true):
		return s.execute(i.then, out)
	case holds == ir.Truth(false):
		return s.execute(i.otherwise, out)
	}
	holds = ir.AsWritten(holds, s.quotable(i.source))
	return out.either(s, holds, from, s.executor(i.then), s.executor(i.otherwise))
}

func (s site) executor(body []statement) func(*output) error {
	return func(out *output) error { return s.execute(body, out) }
}

func (a *setStatement) execute(s site, _ *output) error {
	v, err := s.eval(a.value)
	if err != nil {
		return err
	}
	return s.assign(a.target, v)
}

func (w *withStatement) execute(s site, out *output) error {
	inner := s.inner()
	for _, binding := range w.bindings {
		v, err := s.eval(binding.value)
		if err == nil {
			err = inner.assign(binding.target, v)
		}
		if err != nil {
			return err
		}
	}
	return inner.execute(w.body, out)
}
