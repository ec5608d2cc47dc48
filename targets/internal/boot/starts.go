package boot

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/unitfile"
)

// bootTargets are reached by every boot.
var bootTargets = []string{"multi-user.target", "default.target", "timers.target", "sockets.target", "paths.target"}

// takeStarts reports whether the boot itself does all that is left, once the
// right units are enabled, and if so enables them. A restart is moot then: each
// unit starts with every file already in place.
func (l *preloader) takeStarts(rest *ir.Program) bool {
	s := starts{enabled: map[string]bool{}, started: map[string]bool{}, restarted: map[string]bool{}}
	for _, play := range rest.Plays {
		if !s.read(play.Steps, false) {
			return false
		}
	}
	for name := range s.restarted {
		if !s.started[name] {
			return false
		}
	}
	if !maps.Equal(s.enabled, s.started) {
		return false
	}
	for name := range s.enabled {
		if !l.startsAtBoot(name) {
			return false
		}
	}
	for i, unit := range l.image.Units {
		l.image.Units[i].Enabled = s.enabled[unit.Name]
	}
	return true
}

// startsAtBoot reports whether enabling a unit in the image also starts it.
func (l *preloader) startsAtBoot(name string) bool {
	file := slices.IndexFunc(l.image.Files, func(f File) bool { return f.Path == unitfile.AdminFolder+"/"+name })
	if l.format != platform.Ignition || file < 0 || strings.Contains(name, "@") || !slices.Contains(l.image.Units, Unit{Name: name}) {
		return false
	}
	wantedBy := unitfile.Parse(name, l.image.Files[file].Content).Words("Install", "WantedBy")
	return slices.ContainsFunc(wantedBy, func(target string) bool { return slices.Contains(bootTargets, target) })
}

// starts gathers what a program does to units. Tasks enable and start them, and
// handlers, which may not run, restart them.
type starts struct {
	enabled, started, restarted map[string]bool
}

// read reports false at a step that does anything else.
func (s starts) read(steps []ir.Step, inHandler bool) bool {
	for _, step := range steps {
		ok := false
		switch step := step.(type) {
		case *ir.Task:
			ok = isPlainTask(step) && s.read(step.Steps, inHandler)
		case *ir.Call:
			ok = isPlainCall(step) && s.read(step.Steps, inHandler)
		case *ir.Flush:
			ok = !slices.ContainsFunc(step.Handlers, func(h *ir.Handler) bool { return !s.read(h.Steps, true) })
		case *ir.Unit:
			ok = s.readUnit(step, inHandler)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (s starts) readUnit(unit *ir.Unit, inHandler bool) bool {
	if !setsOnly(unit, "Name", "State", "Enabled", "DaemonReload", "NoBlock") {
		return false
	}
	if unit.Name == nil {
		return true
	}
	name, known := ir.Known(unit.Name)
	if !known || unit.State == ir.UnitStopped || unit.Enabled == ir.Off {
		return false
	}
	name = unitfile.FullName(name)
	if inHandler {
		s.restarted[name] = true
		return true
	}
	if unit.Enabled == ir.On {
		s.enabled[name] = true
	}
	if unit.State != ir.UnitUntouched {
		s.started[name] = true
	}
	return true
}
