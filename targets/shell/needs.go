package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// needs gathers the programs that apply.sh looks for before it changes anything.
type needs struct {
	programs []string
	// python holds the settings for the first module that needs one.
	python string
	// doubts counts the reasons why the present step may not run, or may fail
	// and be forgiven.
	doubts int
	// anySupplied says that an earlier step could have installed any program,
	// and supplied lists those that one could have by name.
	anySupplied bool
	supplied    []string
}

// need says that the present action runs these programs. "curl|wget" is either.
func (e *emitter) need(programs ...string) {
	n := &e.needs
	for _, program := range programs {
		if n.doubts > 0 || slices.Contains(n.programs, program) {
			continue
		}
		supplied := n.anySupplied || slices.ContainsFunc(strings.Split(program, "|"), func(name string) bool {
			return slices.Contains(n.supplied, name)
		})
		if !supplied {
			n.programs = append(n.programs, program)
		}
	}
}

// doubting runs emit, whose needs do not count if doubtful.
func (e *emitter) doubting(doubtful bool, emit func()) {
	if doubtful {
		e.needs.doubts++
		defer func() { e.needs.doubts-- }()
	}
	emit()
}

// passed notes what an action could have installed.
func (n *needs) passed(action ir.Action) {
	footprint := action.Footprint()
	_, unpacks := action.(*ir.Unpack)
	n.anySupplied = n.anySupplied || footprint.Unbounded || unpacks
	for _, written := range footprint.Writes {
		known, ok := ir.Known(written)
		name := path.Base(known)
		n.anySupplied = n.anySupplied || !ok || name == "bin" || name == "sbin"
		if !n.anySupplied {
			n.supplied = append(n.supplied, name)
		}
	}
}
