package module

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// This file is what the modules that write a package repository's settings share.

// addSwitches adds those of the boolean options that are given to a file's settings.
func (c *Call) addSwitches(settings map[string]ir.Expr, names string, on, off ir.Text) {
	for _, option := range options(names) {
		if setting := c.Switch(option.Name); setting != ir.Unset {
			settings[option.Name] = map[ir.Switch]ir.Text{ir.On: on, ir.Off: off}[setting]
		}
	}
}

// addLists is addSwitches for lists.
func (c *Call) addLists(settings map[string]ir.Expr, names, separator string) {
	for _, option := range options(names) {
		if list := c.List(option.Name); list != nil {
			settings[option.Name] = ir.Join(list, separator)
		}
	}
}

// settingLines spells the settings that are not nil, a line each, in the order of their names.
func settingLines(settings map[string]ir.Expr, spell func(name string, text ir.Expr) ir.Expr) ir.Expr {
	var parts []ir.Expr
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if text := settings[name]; text != nil {
			parts = append(parts, spell(name, text), ir.Text("\n"))
		}
	}
	return ir.Concat(parts...)
}
