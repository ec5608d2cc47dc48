package module

import (
	"slices"
	"strings"
)

// Traits say what a module is like, for the phases that never name one.
// The zero value is a module that acts on the node, and may print any of its arguments.
type Traits struct {
	// Computes says that the module never touches the node.
	Computes bool
	// MeansToFail says that failing is its purpose, so a failure deserves no warning.
	MeansToFail bool
	Sets        Variables
	// GathersFacts marks the module that a play begins with.
	GathersFacts bool
	// ChangesInventory says that it calls Context.ChangeInventory, and FirstHostOnly
	// that of a play's hosts only the first runs it.
	ChangesInventory, FirstHostOnly bool
	// Folder is where it looks in a role, if not in "files". The lookup of its loop looks there too.
	Folder string
	Async  AsyncUse

	Prints Output
	// Content lists the options that go only into a file. It needs PrintsNoContent.
	Content []string
	// Public lists the options that are no secret under no_log, beside those of any module.
	Public []string
}

// AsyncUse says what the keyword async can do with a module that acts on the node.
type AsyncUse uint8

// The kinds of AsyncUse.
const (
	Awaited    AsyncUse = iota // it is a time limit, and "poll: 0" is refused
	Detaches                   // the module deals with "poll: 0" too
	NeverAsync                 // Ansible refuses it
)

// Variables says which ones a module sets, beside the one that its task registers.
type Variables uint8

// The kinds of Variables.
const (
	SetsNone      Variables = iota
	SetsArguments           // one for each argument
	SetsFromFiles           // those in the files that it reads
	SetsFacts               // what it finds on the node
)

// Output says what a module's steps may print. If a secret is among that, their output is hidden.
type Output uint8

// The kinds of Output.
const (
	PrintsAnything Output = iota
	// PrintsArguments is for a module that runs no program which would print its environment.
	PrintsArguments
	// PrintsNoContent is like PrintsArguments, for a module that never prints the
	// files that it reads from the project, or its Content options.
	PrintsNoContent
)

// These go by the names that Ansible's modules have in common.
var (
	// publicOptions say where and how a task acts, and never with what.
	publicOptions = strings.Fields(`dest path state mode owner group directory_mode seuser serole setype selevel attributes
		method body_format status_code timeout follow_redirects vtype update_password scope uid gid
		newline_sequence output_encoding variable_start_string variable_end_string block_start_string block_end_string
		comment_start_string comment_end_string`)
	subjectOptions = []string{"dest", "path", "name"}
	urlOptions     = []string{"url", "checksum", "src", "key", "deb", "name", "pkg", "package", "signed_by"}
	labelOptions   = []string{"seuser", "serole", "setype", "selevel"}
)

// ShowsUnderNoLog reports whether an option of a no_log task is no secret. A review needs
// these to say which file changes, and what restarts.
func (m *Module) ShowsUnderNoLog(option string) bool {
	return m.Sets == SetsFromFiles || slices.Contains(m.Public, option) || m.hasFixedOptions() && slices.Contains(publicOptions, option)
}

// ShowsKeys reports whether an option is a mapping whose keys are no secret under no_log.
func (m *Module) ShowsKeys(option string) bool { return option == "headers" && m.hasFixedOptions() }

// hasFixedOptions reports whether rolec knows what each option means.
func (m *Module) hasFixedOptions() bool { return !m.AnyOption && m.Code == nil }

// IsContent reports whether the option of this name or alias goes only into a file.
func (m *Module) IsContent(name string) bool {
	option, _ := m.Option(name)
	return slices.Contains(m.Content, option.Name)
}

// IsSubject reports whether the argument is the path or name that its call acts on.
func (a Arg) IsSubject() bool { return slices.Contains(subjectOptions, a.Name) }

// MayHoldURL reports whether the argument may be the URL of a download.
func (a Arg) MayHoldURL() bool { return slices.Contains(urlOptions, a.Name) }

// IsLabel reports whether the argument is a part of an SELinux label.
func (a Arg) IsLabel() bool { return slices.Contains(labelOptions, a.Name) }

// FactGatherer returns the module that a play begins with.
func FactGatherer() *Module {
	return registered[slices.IndexFunc(registered, func(m *Module) bool { return m.GathersFacts })]
}
