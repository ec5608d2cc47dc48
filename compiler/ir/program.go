// Package ir is what the compiler hands to its targets: for each host, a
// program in which variables, includes, loops and Jinja are gone, except where
// they depend on something that only the node knows.
//
// A program has three levels:
//
//	Task      what Ansible reports and counts: one line, one "changed"
//	  Call    one run of a module: a task has one for each loop item
//	    Action   one effect on the node: a file, a unit, a command
//
// [If], [Each] and [Set] may stand at any level. [Try], [Flush] and [Leave]
// stand only beside tasks. No step knows which module it came from.
//
// Arguments are expressions, and a nil argument is an absent one. Nearly all of
// them are literals; [Known] tells.
//
// Later releases may add kinds of step, operators and fields, so a switch over
// steps or expressions needs a default, and a literal needs its fields' names.
package ir

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
)

// Program is everything that the playbook does to one host.
type Program struct {
	Host  Host
	Plays []*Play
	// Butane and CloudConfig are merged into those targets' output.
	Butane, CloudConfig []Snippet
	// NetworkConfig, if set, is the network-config of a NoCloud seed.
	NetworkConfig *Snippet
	// Declared lists the secrets that the host's roles ask to have made.
	Declared []Declaration
	Offline  Offline
	// Releases and Trust are what a running host holds against what it has, before it changes anything.
	Releases []Release
	Trust    []Trust
	// Expected is nil unless the host has saved facts.
	Expected *Expectation
	// Redacted says that a [Secret] stands in for some value, so that the
	// program can be read but must not be run.
	Redacted bool
	// Unprepared says that the program lacks an answer that "rolec prepare" gives.
	Unprepared bool
	// Playbook is the owner of the files that the program writes. It is empty if
	// a tag has asked for tasks that the playbook otherwise never runs.
	Playbook string
	// Source is the playbook's path in the project. Work that is owed on a node is owed to it.
	Source string
	// Partial says that tags have chosen among the playbook's tasks.
	Partial bool
	// Live lists the files and folders at which a write is itself a restart.
	Live []string
	// Certificates lists where the roles and the inventory say that the host has further ones.
	Certificates []CertificatePlace
}

// Deferred is a program that is compiled when it is needed, for a fleet too large to hold.
type Deferred struct {
	Host Host
	// Compile may be called from several goroutines.
	Compile func() (*Program, error)
}

// Deferred returns the program in that form.
func (p *Program) Deferred() Deferred {
	return Deferred{p.Host, func() (*Program, error) { return p, nil }}
}

// TaskSecrets names, in order, the secrets that the program's tasks depend on.
func (p *Program) TaskSecrets() []string {
	var names []string
	p.Walk(func(step Step) bool {
		task, isTask := step.(*Task)
		if isTask {
			names = append(names, task.Secrets...)
		}
		return !isTask
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// AwaitsSecrets reports whether a boot needs secrets that its config does not hold.
func (p *Program) AwaitsSecrets() bool { return p.Host.DeliverSecrets && len(p.TaskSecrets()) > 0 }

// Host is the machine that a program was compiled for.
type Host struct {
	Name string
	// Groups is sorted, and leaves out "all".
	Groups []string
	// Platform and Arch are the values of rolec_platform and rolec_arch.
	Platform, Arch string
	// AnyMember says that Name is that of a group, and that the program serves
	// any member of it. An [Identity] then stands for what is each member's own.
	AnyMember bool
	// Controller says that it is the machine that rolec runs on, which has the plays for localhost. Only a
	// rollout runs such a program, with a state folder of the user's. It has no Platform or Arch.
	Controller bool
	// Provider is the value of rolec_provider, if any, which is set at ProviderPos.
	Provider    string
	ProviderPos diag.Pos
	// AuthorityKey names a CA's private key among the host's secrets, if it has any.
	AuthorityKey string
	// DeliverSecrets keeps secrets out of the boot configs. DeliversByDefault says that
	// rolec_secrets does not ask for that: the host has a Provider and an AuthorityKey.
	DeliverSecrets, DeliversByDefault bool
	// Restarts and IgnoredWarnings are the values of rolec_restarts and rolec_ignore_warnings.
	Restarts        Restarts
	IgnoredWarnings []IgnoredWarning
}

// Restarts says what to do about a file that can change with no restart of its unit.
type Restarts uint8

// The values of Host.Restarts.
const (
	RestartsWarn Restarts = iota
	RestartsInfer
	RestartsOff
)

// IgnoredWarning is an item of rolec_ignore_warnings.
type IgnoredWarning struct {
	Text string
	Pos  diag.Pos
	// OfRole says that some role has a warning of that name, whether or not it gives it.
	OfRole bool
}

// Play is one play's share of a program.
type Play struct {
	// Number counts the playbook's plays from 1, including those for other hosts.
	Number int
	Name   string
	Steps  []Step
	// Rollout is nil unless the compiler was asked for it.
	Rollout *Rollout
}

// Origin says where a task was written.
type Origin struct {
	// Role is the zero Role for a task that stands in a play.
	Role Role
	// Name is the task's name, or a description if it has none.
	Name string
	Pos  diag.Pos
}

// Title names the task as a run prints it: "ROLE : NAME", or its name alone.
func (o Origin) Title() string { return HandlerID{Role: o.Role.Name, Name: o.Name}.String() }

// Role is what targets need to know of a role.
type Role struct {
	Name string
	// Preload is the role's promise that its commands and packages use no path of
	// a later step. rolec's own targets keep the steps in order, and do not need it.
	Preload bool
}
