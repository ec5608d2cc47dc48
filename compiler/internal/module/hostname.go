package module

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "hostname", Options: options("name use"), Unsupported: []string{"diff"}, Lower: lowerHostname})
}

func lowerHostname(c *Call) {
	c.Require("name")
	if use := c.OneOf("use", "systemd", "systemd", "debian", "alpine", "generic", "openrc", "redhat", "sles"); use != "systemd" && use != "debian" {
		c.Decline("use", "rolec sets a host's name only as systemd and Debian do", `remove "use"`)
	}
	name := c.echoed("name", "")
	c.Emit(&ir.Configure{Setting: &ir.Hostname{Name: name}})
	machine := c.Machine()
	machine.Recall = nil // The saved names may be the old ones.
	found := machine.Gather(facts.Request{}, c.Later(), c.Pos)
	// Even in check mode, these two have the new name.
	given := map[string]ir.Expr{"hostname": piece(name, ".", 0), "nodename": name}
	c.gather(&value.View{Keys: func() ([]string, error) { return facts.Names, nil }, Get: func(fact string) value.Value {
		if text, ok := given[fact]; ok {
			return value.Choose(c.Checking, c.Unknown(text), found.Get(fact), c.Source())
		} else if !slices.Contains(facts.Names, fact) {
			return value.Missing("the fact %q was not gathered", fact)
		}
		return found.Get(fact)
	}})
}

// Renaming is a call that may give its host another name.
type Renaming struct {
	// Name is empty if it cannot be told. Certain says that the host has it afterwards.
	Name    string
	Certain bool
}

// renamingCommand matches the commands that name a host.
var renamingCommand = regexp.MustCompile(`\bhostnamectl\b.*\s(set-hostname|hostname\s+[^\s|;&>)-])|>\s*/etc/hostname\b`)

// Renaming returns nil for a call that does not show any sign of renaming a host. Of a command or a file,
// it can tell only whether that has the present name.
func (m *Module) Renaming(args []Arg, present string) *Renaming {
	if m.Computes {
		return nil
	}
	var texts []string
	var renames bool
	for _, arg := range args {
		given, _ := arg.Value.(value.String)
		text := string(given)
		if m.Name == "hostname" && arg.Name == "name" {
			return &Renaming{Name: text, Certain: true}
		}
		renames = renames || arg.Name == "dest" && text == "/etc/hostname" || strings.Contains(text, "hostname") && renamingCommand.MatchString(text)
		texts = append(texts, text)
	}
	isBetweenWords := func(c rune) bool { return strings.ContainsRune(" \t\n'\">;", c) }
	if !renames {
		return nil
	} else if slices.Contains(strings.FieldsFunc(strings.Join(texts, " "), isBetweenWords), present) {
		return &Renaming{Name: present}
	}
	return &Renaming{}
}
