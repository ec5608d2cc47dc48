package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// Play is one play.
type Play struct {
	Pos diag.Pos
	// Dir is the folder of the playbook that holds it.
	Dir project.Path
	// Collection is searched first, for a playbook that is part of one.
	Collection string
	Keywords
	// Imports holds the keywords of the import_playbook entries that led to
	// the play, outermost first.
	Imports []*Keywords

	Name, Hosts, Order, Serial           *yaml.Node
	MaxFailPercentage                    *yaml.Node
	GatherFacts, FactPath, ForceHandlers *yaml.Node
	VarsFiles                            []*yaml.Node
	Roles                                []*RoleUse
	PreTasks, Tasks, PostTasks, Handlers []*Task
}

// ImportResolver renders the file name of an import_playbook that has these variables.
type ImportResolver func(name *yaml.Node, dir project.Path, vars yaml.Vars) (string, error)

// inertPlayKeywords change how Ansible gathers facts and schedules hosts.
var inertPlayKeywords = []string{"gather_subset", "gather_timeout", "strategy"}

var playKeywords = []string{
	"name", "hosts", "order", "serial", "max_fail_percentage", "gather_facts", "fact_path", "force_handlers",
	"vars_files", "roles", "pre_tasks", "tasks", "post_tasks", "handlers",
}

// Plays returns the plays of a playbook and of those that it imports, in order.
func (l *Library) Plays(file project.Path, resolve ImportResolver) ([]*Play, diag.List) {
	p := &parser{Library: l}
	p.checkConfiguredPlugins()
	plays := p.playbook([]project.Path{file}, nil, resolve)
	if len(plays) == 0 && !p.problems.HasErrors() {
		source, _ := file.Read()
		p.report(diag.Errorf(source.PosAt(0), "the playbook has no plays").WithHint(`start one with "- hosts: all"`))
	}
	return plays, p.problems
}

// playbook reads the last of a chain of files that import each other.
func (p *parser) playbook(chain []project.Path, imports []*Keywords, resolve ImportResolver) []*Play {
	file := chain[len(chain)-1]
	p.checkPlugins(file.Dir())
	p.NoteLoaded(file.Dir())
	if around := p.CollectionAround(file.Dir()); around.Name != "" {
		// Ansible knows nothing of a checkout, which only comes last, by a role's full name.
		if dir, _, _ := p.Collection(around.Name); dir == around.Dir && dir.Dir().Dir().Base() == collectionsFolder {
			p.inCollection = around.Name
		}
	}
	if file.Dir() != chain[0].Dir() {
		p.report(p.Config.On(config.ImportingFromAfar)...)
	}
	var plays []*Play
	for _, node := range p.items(p.load(file), "a playbook") {
		pairs := p.pairs(node, "a play")
		if slices.ContainsFunc(pairs, isImport) {
			plays = append(plays, p.importPlaybook(pairs, chain, imports, resolve)...)
		} else if len(pairs) > 0 {
			play := &Play{Pos: node.Pos, Dir: file.Dir(), Collection: p.inCollection, Imports: imports}
			for _, pair := range pairs {
				p.playKeyword(play, pair, file)
			}
			if play.Hosts.IsNull() {
				p.report(diag.Errorf(node.Pos, "this play has no hosts").WithHint(`add "hosts: all"; if this is a list of tasks, put it under a play's "tasks"`))
				continue
			}
			p.noteRolesOf(play)
			plays = append(plays, play)
		}
	}
	return plays
}

func isImport(pair yaml.Pair) bool {
	return shortName(pair.Name()) == "import_playbook" || pair.Name() == "include"
}

func (p *parser) importPlaybook(pairs []yaml.Pair, chain []project.Path, imports []*Keywords, resolve ImportResolver) []*Play {
	var keywords Keywords
	var target *yaml.Node
	for _, pair := range pairs {
		switch name := pair.Name(); {
		case isImport(pair):
			target = pair.Value
			if name == "include" {
				p.outdated(pair.Key, name, "import_playbook")
			}
		case name == "vars" || name == "when" || name == "tags":
			p.keyword(&keywords, pair)
		case name != "name":
			p.report(diag.Errorf(pair.Key.Pos, "import_playbook passes on no keyword %q", name).
				WithHint("%s", wording.Hint(name, []string{"name", "vars", "when", "tags"}, "set it in the imported plays")))
		}
	}
	dir := chain[len(chain)-1].Dir()
	name, err := resolve(target, dir, keywords.Vars)
	file, inCollection := p.playbookIn(strings.TrimSpace(name))
	if !inCollection {
		file = dir.Join(strings.TrimSpace(name))
	}
	switch {
	case err != nil:
		p.problems.Add(err)
	case !file.IsFile():
		p.report(diag.Errorf(target.Pos, "the playbook %s does not exist", file).WithHint("%s", NearestFile(file, "the path starts from the importing playbook's folder")))
	case slices.Contains(chain, file) || len(chain) > MaxDepth:
		p.report(diag.Errorf(target.Pos, "the playbook %s imports itself", file).WithHint("remove one of the imports that form the circle"))
	default:
		return p.playbook(append(slices.Clip(chain), file), append(slices.Clip(imports), &keywords), resolve)
	}
	return nil
}

// MaxDepth bounds the nesting of includes, imports and roles.
const MaxDepth = 64

func (p *parser) playKeyword(play *Play, pair yaml.Pair, file project.Path) {
	nodes := map[string]**yaml.Node{
		"name": &play.Name, "hosts": &play.Hosts, "order": &play.Order, "serial": &play.Serial,
		"gather_facts": &play.GatherFacts, "fact_path": &play.FactPath, "force_handlers": &play.ForceHandlers,
		"max_fail_percentage": &play.MaxFailPercentage, "user": &play.Settings[RemoteUser],
	}
	taskLists := map[string]*[]*Task{
		"pre_tasks": &play.PreTasks, "tasks": &play.Tasks, "post_tasks": &play.PostTasks, "handlers": &play.Handlers,
	}
	switch name := pair.Name(); {
	case nodes[name] != nil:
		*nodes[name] = pair.Value
	case taskLists[name] != nil:
		*taskLists[name] = p.tasks(pair.Value, file)
	case name == "roles":
		play.Roles = p.roleUses(pair.Value, "roles")
	case name == "vars_files":
		play.VarsFiles = pair.Value.Items
		if pair.Value.Kind != yaml.Sequence {
			play.VarsFiles = oneOrMany(pair.Value)
		}
	case name == "vars_prompt":
		p.report(diag.Errorf(pair.Key.Pos, "rolec asks no questions while it compiles").WithHint("remove vars_prompt, and pass the values with -e"))
	case slices.Contains(inertPlayKeywords, name):
	case name == "when" || name == "notify" || name == "delegate_to" || !p.keyword(&play.Keywords, pair):
		p.report(diag.Errorf(pair.Key.Pos, "a play has no keyword %q", name).
			WithHint("%s", wording.Hint(name, keywordNames(playKeywords...), `move it to a task or a block under "tasks"`)))
	}
}
