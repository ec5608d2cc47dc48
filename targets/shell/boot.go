package shell

import (
	"sync"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/firstboot"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// Boot returns the script that the boot unit runs. It takes no flags, makes one
// attempt, and holds no position in the project. If the program awaits secrets,
// so does the script: see [Delivery].
func Boot(program *ir.Program) ([]byte, error) { return NewBootScripts(program).Whole() }

// BootScripts makes each form of a program's boot script once, however many formats
// ask for it. They share the results, and must change neither those nor the program.
type BootScripts struct {
	program *ir.Program
	// work returns what a new machine does of the program, and the titles of its tasks.
	work             func() (*ir.Program, map[ir.Origin]string)
	whole, preloaded func() (compiledBoot, error)
}

// compiledBoot is a script, and the form that has gathered what it lacks.
type compiledBoot struct {
	script []byte
	form
}

// NewBootScripts compiles nothing yet.
func NewBootScripts(program *ir.Program) *BootScripts {
	s := &BootScripts{program: program}
	s.work = sync.OnceValues(func() (*ir.Program, map[ir.Origin]string) {
		shown := placeholder.Program(program)
		return firstboot.Program(shown), describe.Titles(shown)
	})
	s.whole = sync.OnceValues(func() (compiledBoot, error) {
		if program.AwaitsSecrets() {
			return s.compile(form{delivery: &delivery{}})
		}
		return s.compile(form{})
	})
	s.preloaded = sync.OnceValues(func() (compiledBoot, error) { return s.compile(form{preload: newPreload()}) })
	return s
}

func (s *BootScripts) compile(as form) (compiledBoot, error) {
	work, titles := s.work()
	as.boot, as.titles = true, titles
	script, err := compile(work, as)
	return compiledBoot{script, as}, err
}

// Program returns the one that the scripts are made of.
func (s *BootScripts) Program() *ir.Program { return s.program }

// IsIdle reports whether a new machine has nothing to do.
func (s *BootScripts) IsIdle() bool {
	work, _ := s.work()
	return len(work.Plays) == 0
}

// Whole is [Boot].
func (s *BootScripts) Whole() ([]byte, error) {
	whole, err := s.whole()
	return whole.script, err
}
