package ir

import "strings"

// Module runs one of Ansible's own modules, from the user's copy of its source. It may
// change anything. It fails, and counts as a change, if the module's answer says so.
type Module struct {
	Code *ModuleCode
	// Called is its name as the task has it, by which some modules choose what to do. It is Code.Name if empty.
	Called string
	// Interpreter (String) is the command that runs Code.Interpreter's scripts, if the host
	// names one. Otherwise the node looks for Python as Ansible does, and runs others by their first line.
	Interpreter Expr
	// Arguments is Data: a dict of the module's options. The node adds what depends on the run, such as check mode.
	Arguments Expr
	// KeepsInvocation leaves that field in the answer, as Ansible does for the item of a loop.
	KeepsInvocation bool
	// Answer (Data) receives what Ansible makes of the dict that the module printed, or one with "failed" and "msg" if it printed none.
	Answer *Var
}

// AnsibleVersion is the release that plays and modules are told they run under.
const AnsibleVersion = "2.20.3"

// Footprint implements Action.
func (*Module) Footprint() Footprint { return Footprint{Unbounded: true} }

func (m *Module) operands(v *operandVisitor) {
	v.in(&m.Interpreter, &m.Arguments)
	v.out(&m.Answer)
}

// ModuleCode is a module as it was found on the controller. Hosts share it.
type ModuleCode struct {
	// Name is its full name after any redirect, such as community.general.ufw, or ansible.legacy.NAME for the project's own.
	Name  string
	Style ModuleStyle
	// Entry is the path of the module itself among Files.
	Entry string
	// Interpreter is the base name of the program on its first line, "python" for any Python, or empty for a binary.
	Interpreter string
	// MinimumPython is the oldest version that it runs on, such as "3.9", if that is known.
	MinimumPython string
	// SetsFacts says that its answer may have ansible_facts.
	SetsFacts bool
	// NoLog names the options, at any depth, that its source declares to be secrets.
	NoLog []string
	// Digest is a SHA-256 over Files.
	Digest string
	// Files holds the module, all that it imports and their licences, sorted by path.
	// It is nil if only rolec.lock knows the module, or in a review; the program can then be read but not run.
	Files []ModuleFile
}

// ShortName is Name without its collection.
func (c *ModuleCode) ShortName() string { return c.Name[strings.LastIndexByte(c.Name, '.')+1:] }

// ModuleFile is a file of a payload. Path is the one by which Python imports it, such as ansible/module_utils/basic.py.
type ModuleFile struct {
	Path    string
	Content []byte
}

// ModuleStyle is how a module takes its arguments.
type ModuleStyle uint8

// The values of ModuleCode.Style.
const (
	// ModuleImported is Python that uses Ansible's module_utils, and reads JSON from standard input.
	ModuleImported ModuleStyle = iota
	// ModuleWantsJSON is a script or binary that is given the path of a file of JSON.
	ModuleWantsJSON
	// ModuleEmbedsJSON is a script in whose text the JSON replaces a marker.
	ModuleEmbedsJSON
	// ModuleWantsWords is a script that is given the path of a file of key=value words.
	ModuleWantsWords
)
