package jinja

import (
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// run is the state of one evaluation.
type run struct {
	env  *Environment
	host recorder

	// branch is the innermost stretch that the node may not take, or nil.
	branch *branch

	// copies says that variables are copied, so that methods may change them.
	copies  bool
	copied  *frame
	origins map[value.Value]origin
	retired []retired
	// added has what has been put into lists and dicts on the node.
	added []value.Value
	// mutated says that a container has grown since it was measured.
	mutated bool
	// markup holds the texts that Jinja may take for escaped.
	markup map[value.Value]bool

	steps, bytes, spends int
	calls, stack         int
	// openLoops counts the loops around here whose items only the node knows.
	openLoops int
	started   time.Time
	errors    []error
}

// site is a place in a template, with the variables that can be seen from it.
type site struct {
	run   *run
	unit  *unit
	frame *frame
	at    offset
}

func (s site) pos() diag.Pos { return s.unit.PosAt(int(s.at)) }

// placed gives an error this position, unless it has one.
func (s site) placed(err error) error {
	if e, ok := err.(*value.Error); err == nil || ok && e.Pos.IsValid() { //nolint:errorlint // Only a shortcut.
		return err
	}
	return s.locate(err)
}

// locate is placed for an error that is not nil. It adds a remedy if there is none.
func (s site) locate(err error) *value.Error {
	located := value.At(s.pos(), err)
	if located.Kind == value.UndefinedUse {
		return located.OrHint(value.HintUndefined)
	}
	return located.OrHint("check the values here: rolec vars shows a variable, and | type_debug its type")
}

// eval returns the value of an expression. That may be Undefined or Invalid,
// which fails only where it is used.
func (s site) eval(e expression) (value.Value, error) {
	s.at = e.place()
	s.run.steps++
	if s.run.stack >= maxStack {
		return nil, s.placed(errEndless)
	}
	s.run.stack++
	v, err := e.evaluate(s)
	s.run.stack--
	if err != nil {
		return nil, s.placed(err)
	}
	switch v.(type) {
	case value.Undefined, value.Invalid:
		return s.settle(v), nil
	case value.Unknown, value.Data, *value.Choice, *value.Series:
		switch e.(type) {
		case *unary, *binary, *comparison:
			v = value.Used(v, true)
		}
		return s.settle(s.run.branch.narrow(v)), s.placed(s.run.account(v))
	}
	return v, nil
}

// settle gives the faults among the alternatives of v a position.
func (s site) settle(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Undefined:
		if !v.Err.Pos.IsValid() {
			return value.Undefined{Err: s.locate(v.Err)}
		}
	case value.Invalid:
		if !v.Err.Pos.IsValid() {
			v.Err = s.locate(v.Err)
			return v
		}
	case *value.Choice:
		if then, otherwise := s.settle(v.Then), s.settle(v.Else); then != v.Then || otherwise != v.Else {
			return &value.Choice{If: v.If, Then: then, Else: otherwise, From: v.From}
		}
	}
	return v
}

func (s site) evalAll(expressions []expression) ([]value.Value, error) {
	return lists.TryMap(expressions, s.eval)
}

func (s site) execute(body []statement, out *output) error {
	if s.run.stack >= maxStack {
		return s.placed(errEndless)
	}
	s.run.stack++
	defer func() { s.run.stack-- }()
	for _, next := range body {
		s.at = next.place()
		err := s.run.spend(1, 0)
		if err == nil {
			err = s.executeCached(next, out)
		}
		if err != nil {
			return s.placed(err)
		}
	}
	return nil
}

// capture returns the output of statements.
func (s site) capture(body []statement) (value.Value, error) {
	var out output
	if err := s.execute(body, &out); err != nil {
		return undefinedIfCaught(nil, err)
	}
	result, err := out.result()
	return value.Used(result, false), err
}

// quotable returns a part of the template for readers of the program, or nothing if it may hold a secret.
func (s site) quotable(source string) string {
	if s.pos().IsSecret() || secrecy.Find(source) != nil || secrecy.InCode(source) != "" {
		return ""
	}
	return source
}

// asWritten gives a value that the node computes the template's words for it.
func (s site) asWritten(v value.Value, source string) value.Value {
	switch v.(type) {
	case value.Unknown, value.Data, *value.Choice, *value.Series:
		return value.AsWritten(v, s.quotable(source))
	}
	return v
}

// undefinedIfCaught turns the use of an undefined value into an undefined
// result, as happens at the end of every call.
func undefinedIfCaught(v value.Value, err error) (value.Value, error) {
	if err == nil {
		return v, nil
	} else if e := value.At(diag.Pos{}, err); e.Kind == value.UndefinedUse {
		return value.Undefined{Err: e}, nil
	}
	return nil, err
}
