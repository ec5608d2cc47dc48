// Package jinja evaluates Jinja templates partially.
package jinja

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Environment holds what templates can call.
type Environment struct {
	Filters, Tests map[string]Function
}

type run struct {
	env  *Environment
	host interface{ Warn(*diag.Diagnostic) }
	used int
}

func (r *run) spend(items, bytes int) error {
	if r.used += items + bytes; r.used > 1<<28 {
		return value.Refuse("the template does too much work")
	}
	return nil
}

func (r *run) account(value.Value) error { return r.spend(1, 0) }

type site struct {
	run *run
	at  diag.Pos
}

func (s site) pos() diag.Pos { return s.at }

func (s site) item(v, key value.Value) (value.Value, error) { return value.Item(v, key) }

func (s site) across(inputs []value.Value, f func([]value.Value) (value.Value, error)) (value.Value, error) {
	return value.Across(inputs, f)
}
