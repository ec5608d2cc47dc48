// Package config reads what Ansible takes from outside the playbook: its
// settings, from an ansible.cfg and ANSIBLE_ variables, and extra variables from
// the command line. table.go says what becomes of each setting.
package config

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/regex"
)

// Config is the settings that rolec honours.
type Config struct {
	// Inventory lists the sources to read when none is given.
	Inventory []project.Path
	// RolesPath and CollectionsPath are Ansible's usual folders, unless set.
	// A folder of CollectionsPath holds ansible_collections.
	RolesPath, CollectionsPath []project.Path
	// GalaxyServers has the URLs that the project's own file gives to ansible-galaxy.
	GalaxyServers []string
	// ScansSites says that collections are also looked for beside ansible-core.
	ScansSites bool
	// These are searched after the folders of the playbooks and roles.
	ModulePath, ModuleUtilsPath, ActionPath []project.Path
	// NotModules end the names of the files that lie among modules and are none.
	NotModules []string
	// NetworkPlatforms start the names of modules that an action plugin of that name serves.
	NetworkPlatforms []string
	// VarsPluginPath holds Python that Ansible may run unasked.
	VarsPluginPath []project.Path
	// These hold plugins that Ansible prefers to its own.
	FilterPath, TestPath, LookupPath []project.Path
	InventoryPluginPath              []project.Path
	// VaultID labels a password that has no label of its own.
	VaultID         string
	VaultIdentities []vault.Identity

	// Formats are the inventory plugins that may read a source, such as "ini".
	Formats Text
	// A folder of sources is read without the names that end so, or that match.
	IgnoredEndings  []string
	IgnoredPatterns []*regex.Regexp
	// SourceExtensions are those of YAML inventories, and VarsExtensions those of group_vars and host_vars.
	SourceExtensions, VarsExtensions []string
	// ReadsVarsFolders is false if group_vars and host_vars do not count.
	ReadsVarsFolders bool
	// Precedence orders the layers of a host's groups, the weakest first.
	Precedence []GroupLayer

	// URLLookup holds the defaults of that lookup's options.
	URLLookup map[string]string
	// Keywords holds the defaults of keywords, by their names.
	Keywords                                    yaml.Vars
	Tags, SkipTags                              []string
	Gathering                                   Gathering
	InjectsFacts, ForceHandlers                 bool
	MergesMappings, PrivateRoles, NeedsHandlers bool
	// PollSeconds is the default of the keyword poll.
	PollSeconds int
	// Managed is the format of ansible_managed, and Shell that of the shell module.
	Managed, Shell Text
	// Python is the default of ansible_python_interpreter, which only facts tell of.
	Python Text

	// These are for a rollout's connections. Forks is 0 unless it is set.
	Transport, KeyFile, Timeout       Text
	SSHArgs, CommonArgs, ExtraSSHArgs Text
	ChecksHostKeys                    bool
	Forks                             int

	// home is the folder of what ansible-galaxy installs.
	home project.Path
	// strictness maps the names of warnings to "error" or "ignore".
	strictness map[string]string
	pending    [occasionCount]diag.List
}

// Text is a setting's value, and where it is set. The Pos of a default is not valid.
type Text struct {
	Text string
	Pos  diag.Pos
	// FromEnvironment says that it is a variable's value, which no message may quote.
	FromEnvironment bool
}

// Gathering says which plays gather facts.
type Gathering string

// Implicit is all that do not decline, Explicit those that ask, and Smart is
// Implicit until a host's facts are there.
const (
	Implicit Gathering = "implicit"
	Explicit Gathering = "explicit"
	Smart    Gathering = "smart"
)

// GroupLayer is one source of the variables of a host's groups.
type GroupLayer struct {
	// All is for the group "all", and otherwise for the others.
	All   bool
	Place Place
}

// Place is where a group's variables are written.
type Place uint8

// The places: in a source of the inventory, or in a folder group_vars.
const (
	InSource Place = iota
	BesideSource
	BesidePlaybook
)

// Occasion is something that a project may do, and that makes some settings matter.
type Occasion uint8

// The occasions.
const (
	always Occasion = iota
	UsingInventory
	UsingRolesPath
	UsingCollectionsPath
	ReadingVarsFolder
	NamingGroupOddly
	ImportingFromAfar
	GatheringFacts
	MissingFact
	Becoming
	Labelling
	Connecting
	occasionCount
)

// On returns the errors and warnings of the settings that matter on an occasion. The list is shared.
func (c *Config) On(occasion Occasion) diag.List { return slices.Clip(c.pending[occasion]) }

// Load reads the settings as Ansible would in the folder root, and returns the
// problems that matter to any project. The Config can be used even if there are errors.
func Load(root project.Path) (*Config, diag.List) {
	from := openSources(root)
	c := &Config{Keywords: yaml.Vars{}, URLLookup: map[string]string{}, strictness: map[string]string{}}
	c.GalaxyServers = from.galaxyServers()
	for _, row := range table {
		given := from.read(row)
		row.apply(c, given)
		c.pending[row.matters] = append(c.pending[row.matters], given.problems...)
	}
	return c, append(from.problems, c.pending[always]...)
}

// Judged returns the problems, with the warnings that a setting makes errors of, or silences.
func (c *Config) Judged(problems diag.List) diag.List {
	var judged diag.List
	for _, problem := range problems {
		switch c.strictness[problem.Name] {
		case "ignore":
		case "error":
			fatal := *problem
			fatal.Severity, fatal.Name = diag.Error, ""
			judged = append(judged, &fatal)
		default:
			judged = append(judged, problem)
		}
	}
	return judged
}

// Expand replaces a leading ~, and the environment variables that are set. A
// confined project learns nothing of either.
func Expand(root project.Path, name string) string {
	if root.IsConfined() {
		return name
	}
	name = os.Expand(name, func(variable string) string {
		if text, set := os.LookupEnv(variable); set {
			return text
		}
		return "$" + variable
	})
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return path.Join(home, name[1:])
	}
	return name
}
