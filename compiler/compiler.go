// Package compiler turns an Ansible project into a program for each host.
//
// Compiling is pure: it reads files, runs no command and opens no connection. What it
// cannot do without is a need, which the caller may fulfil: see [Options.Supply].
//
//	parse    playbooks, roles and templates, once for all hosts
//	lower    variables, loops, includes and Jinja, for each host
//	passes   prune, place handlers, verify
package compiler

import (
	"cmp"
	"os"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/roles"
)

// Options say what to compile. They mean what the flags of ansible-playbook do.
type Options struct {
	// Dir is the project's folder, which the other paths start from. Empty is the current one.
	Dir string
	// Playbook is site.yml if empty.
	Playbook string
	// Role, if set, is the folder of a role to compile in place of a playbook.
	Role                   string
	Inventories, ExtraVars []string
	Limit                  string
	Tags, SkipTags         []string
	// Group, if set, compiles one program that serves any member of that group.
	Group string
	// Redact opens no vault, and makes each secret an unknown value.
	Redact bool
	// Rollout reads how each play reaches its hosts, into ir.Play.Rollout.
	Rollout bool
	// Controller adds a program for the plays on localhost, if they have work for a rollout. Rollout implies it.
	Controller bool
	// Confined is for a project that is not trusted, and implies Redact. The
	// environment, and every file outside the folder Within, are withheld as
	// secrets are, and no path depends on where that folder lies.
	Confined bool
	// Within holds Dir, and starts from the current folder. Empty is Dir itself.
	Within string
	// Mounts are the installed roles and collections that a confined project has. See [Review].
	Mounts []Mount
	// Comparison, if set, is shared with the other side of a diff.
	Comparison *Comparison
	// VaultPasswordFiles each hold a password for Ansible Vault, or are a script that prints one, and
	// VaultIDs are such files with a label, as LABEL@FILE. Those of Ansible's settings are tried after them.
	VaultPasswordFiles, VaultIDs []string
	// IgnorePins leaves downloads unchecked against rolec.lock. It is for making new pins.
	IgnorePins bool
	// Pins has digests of downloads, by their names in rolec.lock, which count in place of those there. Supply may add to it.
	Pins map[string]string
	// Ansible is the folder of the installation whose modules stand in for those that rolec lacks.
	// If it is empty, that is $ROLEC_ANSIBLE, or else the one behind the ansible-playbook on the PATH.
	Ansible string
	// ModulesFromLock accepts such a module if only rolec.lock knows it. A program that has one
	// can be read, but not run. Redact implies it, and leaves out the source of every module.
	ModulesFromLock bool
	// RepinModules takes them as they are installed, whatever rolec.lock says. It is for making new pins.
	RepinModules bool
	// Answers, if set, stands in for those that "rolec prepare" has recorded.
	Answers answers.Source
	// AllowUnprepared takes an answer that is missing or outdated as unknown, where it is otherwise
	// an error. A program that lacks one is Redacted. Redact implies it.
	AllowUnprepared bool
	// Tentative is for a caller that only shows the result. Where an inventory has no answer, there are
	// then no programs: see [HostsAreUnknown]. Where a vault has no keys, all is as under Redact. Both are otherwise errors.
	Tentative bool
	// Keeps is for a caller that holds many programs or scripts at once. Large contents then have one limit for all hosts.
	Keeps bool
	// Progress, if set, is told of each host that is done, from several goroutines.
	// The count starts again if the hosts are compiled again.
	Progress func(done, total int)
	// Supply, if set, is told what a project without errors needs from outside. If it
	// writes any of that, it returns true, and the project is compiled again. It must
	// return false in the end.
	Supply func(Needs) (supplied bool)

	holds bool
	made  madeFiles
	// census is set to ask the hosts for their facts, which takes no playbook.
	census bool
	// lacked has the vaults for whose sake this is a review.
	lacked []answers.Asked
	// watcher is set to explain variables, and then only lowering counts.
	watcher *lower.Watcher
}

// Needs is what programs ask of the world outside their project's files, whether or not it is there already.
type Needs struct {
	// Secrets are those that the hosts declare, each once.
	Secrets []ir.Declaration
	// Redacted says that some program lacks a secret.
	Redacted bool
	// Modules are the pins of the modules that come from Ansible.
	Modules ModulePins
	// Asked is the work on the controller that the programs depend on, in written order.
	Asked []answers.Asked
}

// Compile returns a program for each host that the playbook names, in
// inventory order. If there are errors, the programs lack the tasks at fault.
//
// It makes no secrets: "rolec secrets generate" does. A program that lacks one is Redacted.
func Compile(options Options) ([]*ir.Program, diag.List) {
	options.holds = true
	return Each(options, func(program *ir.Program) *ir.Program { return program })
}

// Each is Compile for a fleet too large to hold. It hands each program to use as
// soon as that is finished, from several goroutines, and keeps only the results.
//
// A program is provisional until Each returns. If hosts read what others set,
// they are compiled again, and only the last call for each host counts.
func Each[T any](options Options, use func(*ir.Program) T) ([]T, diag.List) {
	results, done := compile(options, use)
	return results, done.report()
}

// Compiled is a host's program, and the means to have it again without keeping it. That
// works once [InStep] has returned with no error. It is zero if the host has no program.
type Compiled struct {
	Program *ir.Program
	Again   ir.Deferred
	// Place orders the hosts of one project as its inventory does.
	Place int
}

// InStep is Each for several projects, such as the sides of a diff. use gets a host's programs
// together, one for each project. The hosts are in the order of the first project that has them.
// There are no results if some project could not be compiled at all.
func InStep[T any](projects []Options, use func([]Compiled) T) ([]T, []diag.List) {
	all := lists.MapInParallel(projects, start)
	results := compileInStep(all, use)
	return results, lists.Map(all, (*compilation).report)
}

func (c *compilation) report() diag.List { return c.conceal(c.problems()).Merged() }

// openSettings reads ansible.cfg and rolec.lock, and reports whether the project's folder is there.
func (c *compilation) openSettings() bool {
	options := c.options
	root, err := openRoot(options)
	c.ofOpening.Add(err)
	if err != nil {
		return false
	}
	c.Input = lower.Input{
		Root: root, File: root.Join(cmp.Or(options.Playbook, "site.yml")),
		Limit: options.Limit, LookupEnv: os.LookupEnv,
		Redact: options.Redact, Group: options.Group, Rollout: options.Rollout, Holds: options.holds, Keeps: options.Keeps, Progress: options.Progress,
		Watcher: options.watcher, Plan: cmp.Or(options.made.plan, &controller.Plan{}),
	}
	root.KeepPrivate(options.made.files, options.made.folders)
	if options.Confined {
		c.LookupEnv = func(string) (string, bool) { return "", false }
	}
	var found diag.List
	c.Config, found = config.Load(root)
	c.ofOpening = append(c.ofOpening, found...)
	c.Tags, c.SkipTags = slices.Concat(c.Config.Tags, options.Tags), slices.Concat(c.Config.SkipTags, options.SkipTags)
	c.openSecrets()
	return true
}

// open reads all that comes before the playbook, and reports whether there is anything to compile.
func (c *compilation) open() bool {
	if !c.openSettings() || !c.openAnswers() {
		return false
	}
	options, root := c.options, c.Root
	keep := func(found diag.List) { c.ofOpening = append(c.ofOpening, found...) }
	var found diag.List
	var err error
	sources := options.Inventories
	if options.Role != "" && len(sources) == 0 {
		sources = []string{roleHost + ","}
	} else if len(sources) == 0 {
		keep(c.Config.On(config.UsingInventory))
		for _, source := range c.Config.Inventory {
			sources = append(sources, source.Abs())
		}
	}
	c.share(sources)
	c.early = &earlySource{Source: c.Answers, lacking: options.lacked}
	loader := yaml.NewLoader()
	loader.Secrets = yaml.Secrets{Keyring: &vault.Keyring{Identities: c.identities, Answers: c.early, Dir: root.Abs()}, Redact: options.Redact, File: c.Secrets.FileName}
	loader.Merges = c.Config.MergesMappings
	c.Library = &playbook.Library{YAML: loader, Config: c.Config, Dir: c.File.Dir(), Root: root}
	c.openModules()
	c.ExtraVars, found = config.ExtraVars(root, options.ExtraVars, loader)
	keep(found)

	found = c.readInventory(sources)
	keep(found)
	// With no host left of a broken inventory, all else would be an echo of that.
	hostless := found.HasErrors() && len(c.Inventory.Hosts()) == 0

	if options.census {
		c.Plays = playOfCensus(c.Library)
	} else if options.Role != "" {
		c.Plays, err = playOfRole(c.Library, options.Role)
	} else if c.File.IsDir() {
		err = diag.Errorf(diag.Pos{}, "%s is a folder, not a playbook", c.File).WithHint("name a project's folder with -C")
	} else if !c.File.IsFile() {
		err = diag.Errorf(diag.Pos{}, "the playbook %s does not exist", c.File).
			WithHint("%s", playbook.NearestFile(c.File, "name the playbook, give its folder with -C, or start a project with: rolec init DIR"))
	}
	c.ofOpening.Add(err)
	return err == nil && !hostless
}

func openRoot(options Options) (project.Path, error) {
	dir := cmp.Or(options.Dir, ".")
	if !options.Confined {
		return project.Open(dir, roles.FS)
	}
	root, err := project.OpenConfined(dir, cmp.Or(options.Within, dir), roles.FS)
	for _, mount := range options.Mounts {
		if err == nil {
			err = root.Join(mount.At).Mount(mount.Dir)
		}
	}
	return root, err
}

// roleHost is the host that a role is compiled for, when no inventory is given.
const roleHost = "node1"

func playOfRole(library *playbook.Library, dir string) ([]*playbook.Play, error) {
	role := library.Root.Join(dir)
	if !playbook.IsRole(role) {
		return nil, diag.Errorf(diag.Pos{}, "%s is not a role", role).WithHint("give the folder that holds tasks/")
	}
	pos := (&diag.Source{Name: "<--role>", Text: dir}).PosAt(0)
	name := role.Abs()
	if around := library.CollectionAround(role); around.Name != "" {
		library.Checked = around
		if role.Dir() == around.Dir.Join("roles") {
			name = around.Name + "." + role.Base()
		}
	}
	use := &playbook.RoleUse{Name: yaml.FromText(name, pos)}
	use.Name.Unsafe = true
	return []*playbook.Play{{Pos: pos, Dir: library.Root, Hosts: yaml.FromText("all", pos), Roles: []*playbook.RoleUse{use}}}, nil
}
