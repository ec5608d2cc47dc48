package compiler

import (
	"maps"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/saved"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Census is the compiler's part in "rolec facts". It says whom to ask and what, and makes
// the files of saved facts from the answers. The caller does the asking and the writing.
type Census struct {
	Hosts   []CensusHost
	Inquiry *ir.Inquiry

	files   []*saved.File
	limited bool
	// answered has the hosts whose answers are recorded.
	answered map[*inventory.Host]*saved.Host
}

// CensusHost is a host to ask.
type CensusHost struct {
	Name       string
	Connection ir.Connection

	host *inventory.Host
}

// HostFacts is the gist of a host's answer.
type HostFacts struct {
	// Platform is empty for a system that rolec has no name for, and Address if there is no default IPv4 route.
	Platform, Arch, Address string
	// New says that nothing was saved of the host. Otherwise Changes words each difference.
	New     bool
	Changes []string
}

// FactFile is the content that a file of saved facts is to have.
type FactFile struct {
	// Path is absolute, and Name is as messages show it.
	Path, Name, Text string
}

// NewCensus reads the inventory, and needs no playbook. The Census is nil if there are errors.
func NewCensus(options Options) (*Census, diag.List) {
	options.Rollout, options.census = true, true
	c := start(options)
	if len(c.early.Lacking()) > 0 {
		return nil, c.problems()
	} else if c.playbook == nil || c.ofOpening.HasErrors() {
		return nil, c.ofOpening.Merged()
	} else if len(c.Inventory.Hosts()) == 0 {
		return nil, append(c.ofOpening, diag.Errorf(diag.Pos{}, "there is no host to ask").WithHint("name an inventory with -i, or with inventory in ansible.cfg"))
	}
	reaches, problems := lower.Reaches(c.playbook)
	if problems = c.conceal(append(c.ofOpening, problems...)).Merged(); problems.HasErrors() {
		return nil, problems
	}
	census := &Census{Inquiry: facts.Inquiry(), files: c.Inventory.FactFiles(), limited: options.Limit != "", answered: map[*inventory.Host]*saved.Host{}}
	for _, reach := range reaches {
		census.Hosts = append(census.Hosts, CensusHost{reach.Host.Name, reach.Connection, reach.Host})
	}
	return census, problems
}

// playOfCensus returns a playbook that only has all hosts.
func playOfCensus(library *playbook.Library) []*playbook.Play {
	return []*playbook.Play{{Dir: library.Root, Hosts: yaml.FromText("all", diag.Pos{})}}
}

// Record takes the lines with which a host has answered the Inquiry.
func (c *Census) Record(asked CensusHost, answer []string) (HostFacts, error) {
	found, err := saved.FromAnswer(answer)
	if err != nil {
		return HostFacts{}, err
	}
	c.answered[asked.host] = found
	gist := HostFacts{Platform: found.Platform, Arch: found.Arch, Address: found.Facts[facts.Path{Fact: "default_ipv4", Field: "address"}], New: asked.host.Saved == nil}
	if !gist.New {
		gist.Changes = found.Changes(asked.host.Saved)
	}
	return gist, nil
}

// Files returns those that must be written. A host with no answer keeps what it had.
// One that its source no longer lists is dropped, unless there is a limit.
func (c *Census) Files() (changed []FactFile, problems diag.List) {
	for _, file := range c.files {
		hosts := maps.Clone(file.Hosts)
		if file.Listed != nil && !c.limited {
			maps.DeleteFunc(hosts, func(name string, _ *saved.Host) bool { return !file.Listed[name] })
		}
		for host, found := range c.answered {
			if host.FactFile == file {
				hosts[host.Name] = found
			}
		}
		if maps.EqualFunc(hosts, file.Hosts, (*saved.Host).Equal) {
			continue
		} else if _, exists := file.Path.Type(); exists && !saved.Is(file.Path) {
			problems.Add(diag.Errorf(diag.Pos{}, "the facts belong in %s, but that holds something else", file.Path).WithHint("give it another name"))
			continue
		}
		text, err := saved.Text(hosts)
		if problems.Add(err); err == nil {
			changed = append(changed, FactFile{file.Path.Abs(), file.Path.String(), text})
		}
	}
	return changed, problems
}
