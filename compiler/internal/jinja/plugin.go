package jinja

import (
	"sync"
	"time"

	"github.com/rolec/rolec/compiler/internal/value"
)

// Plugins are filters and tests beside those of an Environment, or in their place. isNative says that it has one of the name.
type Plugins interface {
	// Has reports whether Function may give one.
	Has(isTest bool, name string, isNative bool) bool
	Function(host Host, isTest bool, name string, isNative bool) (Function, bool)
	// Lack returns the names that there are in place of one, and a remedy if it is none of those.
	Lack(isTest bool, name string) (others []string, remedy string)
}

func (e *Environment) mayHave(isTest bool, name string) bool {
	_, isNative := e.functions(isTest)[name]
	return isNative || e.Plugins != nil && e.Plugins.Has(isTest, name, false)
}

func (r *run) function(isTest bool, name string) (Function, bool) {
	native, isNative := r.env.functions(isTest)[name]
	if plugins := r.env.Plugins; plugins != nil && plugins.Has(isTest, name, isNative) {
		if plugin, found := plugins.Function(r.host.outside(), isTest, name, isNative); found {
			return plugin, true
		}
	}
	return native, isNative
}

// Waiting runs work whose time does not count against that of any template.
func (e *Environment) Waiting(work func()) {
	start := time.Now()
	work()
	e.waited.Add(int64(time.Since(start)))
}

// clock stands still while any evaluation is Waiting, or falls back.
func (e *Environment) clock() time.Time { return time.Now().Add(-time.Duration(e.waited.Load())) }

// Binds reports whether the template has bound a name where the call is.
func (c *Call) Binds(name string) bool {
	_, isBound := c.site.frame.get(name)
	return isBound
}

// RepeatsOnNode reports whether the call is in a loop whose items only the node knows.
func (c *Call) RepeatsOnNode() bool { return c.site.run.openLoops > 0 }

// postponed is an argument that Function.Postpones.
type postponed struct{ evaluate func() value.Value }

func (*postponed) TypeName() string { return "argument" }

func (s site) postpone(e expression) value.Value {
	return &postponed{sync.OnceValue(func() value.Value {
		v, err := s.eval(e)
		if err != nil {
			return value.Invalid{Err: s.locate(err)}
		}
		return s.run.handOver(v)
	})}
}

// Evaluated returns the value of an argument that was postponed, and any other as it is. It serves only during the call.
func Evaluated(v value.Value) value.Value {
	if later, ok := v.(*postponed); ok {
		return later.evaluate()
	}
	return v
}
