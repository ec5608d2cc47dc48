package lower

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/plugin"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file leads templates to the filters, tests and lookups that "rolec prepare" runs.

// plugins has those of all the playbooks and roles that were known when it was made. A template is
// parsed once for all tasks, so it may name the plugin of a role that is included only later.
type plugins struct {
	search  *finder.Search
	answers answers.Source
	// homes counts those playbooks and roles.
	homes int
	found memo.Values[pluginKey, *finder.Plugin]
}

type pluginKey struct {
	templar.Plugin
	isNative bool
}

// usePlugins starts a new engine, with the plugins of all that has been read so far.
func (p *Playbook) usePlugins() {
	homes := p.Library.PluginHomes()
	p.plugins = &plugins{search: p.Modules.Search(p.Library.Dir, p.Library.Loaded()).WithAll(homes), answers: p.Answers, homes: len(homes)}
	p.engine = templar.New()
	p.engine.CacheFrom(p.CacheFrom)
	p.engine.Use(p.plugins)
}

func (p *Playbook) hasNewPlugins() bool { return len(p.Library.PluginHomes()) > p.plugins.homes }

// find returns nil if there is none. One that is not on this machine is known by the note that "rolec prepare" has left.
func (p *plugins) find(name templar.Plugin, isNative bool) *finder.Plugin {
	return p.found.Get(pluginKey{name, isNative}, func() *finder.Plugin {
		found, _ := p.search.Plugin(name, isNative)
		if found == nil && p.answers != nil && plugin.IsNoted(p.answers, name) {
			return p.search.Elsewhere()
		}
		return found
	})
}

// Has implements templar.Plugins.
func (p *plugins) Has(name templar.Plugin, isNative bool) (may, sure bool) {
	found := p.find(name, isNative)
	return found != nil, found != nil && (found.IsOwn && found.Sure || found.IsCore)
}

// Lack implements templar.Plugins.
func (p *plugins) Lack(name templar.Plugin) (others []string, remedy string) {
	_, lack := p.search.Plugin(name, false)
	if lack.Collection == "" {
		return lack.Others, fmt.Sprintf("write its full name, with its collection; or put it in %s_plugins/", name.Kind)
	}
	return lack.Others, "run: ansible-galaxy collection install " + lack.Collection
}

// findPlugin is plugins.find for this point of the walk: an included role replaces nothing before its turn.
func (l *lowerer) findPlugin(name templar.Plugin, isNative bool) *finder.Plugin {
	found := l.plugins.find(name, isNative)
	if found != nil && found.Files != nil && isNative && l.modules != nil {
		if soFar, _ := l.modules.Plugin(name, true); soFar == nil {
			return nil
		}
	}
	return found
}

// Plugin implements templar.PluginScope.
func (s *scope) Plugin(name templar.Plugin, isNative bool) *templar.Callable {
	found := s.findPlugin(name, isNative)
	if found == nil {
		return nil
	}
	return &templar.Callable{Version: plugin.OwnSource(found), TakesUndefined: found.TakesUndefined || found.Files == nil, Run: func(call templar.PluginCall) (value.Value, error) {
		python := plugin.Python{Plugin: name, Found: found, Args: call.Args, Named: call.Named, Pos: call.Pos, IsLocal: call.IsLocal}
		if s.reads != nil && (slices.ContainsFunc(call.Args, dependsOnNode) || dependsOnNode(call.Named)) {
			return s.runLive(python, call.Repeats)
		}
		return python.Run(pluginContext{s, call.Site})
	}}
}

// runLookup runs one for a module that looks for its files in a folder.
func (s *scope) runLookup(call templar.LookupCall, folder string) (value.Value, error) {
	name, context := templar.Plugin{Kind: templar.LookupPlugin, Name: call.Name}, pluginContext{s, call.Site}
	short, isNative := lookup.Native(call.Name)
	found := s.findPlugin(name, isNative)
	if found == nil && !isNative {
		others, remedy := s.plugins.Lack(name)
		return nil, value.Refuse("there is no lookup named %q", call.Name).WithHint("%s", wording.Hint(short, slices.Concat(lookup.Names(), others), remedy))
	} else if found == nil && !lookup.IsPrepared(short) {
		if lookup.Renders(short) {
			defer func(outer []templar.Site) { s.calls.via = outer }(s.calls.via)
			s.calls.via = append(slices.Clip(s.calls.via), call.Site)
		}
		return lookup.Run(call, lookupContext{s, folder})
	}
	if value.HoldsSecret(call.Terms...) {
		return value.Derive(short+plugin.OwnSource(found), value.NewList(call.Terms...), call.Options), nil
	} else if call.Spread {
		return nil, value.NotKnown(call.Terms[0], "what the lookup "+call.Name+" is given")
	}
	if found == nil {
		switch url := (&plugin.URL{Context: context, Terms: call.Terms, Options: call.Options, Settings: s.Config.URLLookup, Pos: call.Pos}); {
		case short == "pipe":
			return plugin.Pipe(context, call.Terms, call.Pos)
		case short == "lines":
			return plugin.Lines(context, call.Terms, call.Pos)
		case url.IsPlain():
			return url.Run()
		}
		name.Name = "ansible.builtin.url"
		found = s.findPlugin(name, false)
	}
	options := value.NewDict()
	for key, option := range call.Options.All() {
		options.Set(key, jinja.Evaluated(option))
	}
	return plugin.Python{Plugin: name, Found: found, Args: call.Terms, Named: options, Pos: call.Pos}.Run(context)
}

// calls is what a walk knows of the circumstances of such a call.
type calls struct {
	// task is the last that has begun.
	task *playbook.Task
	// via lists the template lookups that lead here.
	via []templar.Site
	// forSecret says that the value being worked out is a secret by its name.
	forSecret bool
}

// secretly runs an evaluation whose answers are secrets.
func (l *lowerer) secretly(evaluate func()) {
	defer func(outer bool) { l.calls.forSecret = outer }(l.calls.forSecret)
	l.calls.forSecret = true
	evaluate()
}

// under runs the evaluation of an argument, secretly if its name says so.
func (s *scope) under(name string, evaluate func()) {
	if s.hidesByName(name) {
		s.secretly(evaluate)
	} else {
		evaluate()
	}
}

// pluginContext is a scope as package plugin sees it.
type pluginContext struct {
	s    *scope
	site templar.Site
}

func (c pluginContext) Apart(evaluate func()) marks.Set { return c.s.apart(evaluate) }
func (c pluginContext) Depend(read marks.Set)           { c.s.mark(read) }
func (c pluginContext) Redacts() bool                   { return c.s.Redact }
func (c pluginContext) Root() project.Path              { return c.s.Root }
func (c pluginContext) Dir() project.Path               { return c.s.play.Dir }

// inPlugins stands for the folders in a plugin's texts, which may well hold markup.
var inPlugins = folders{"<rolec:project>", "<rolec:home>"}

func (c pluginContext) Portable(text string) string {
	here := c.s.here()
	if !c.s.read.Has("env HOME") {
		here.Home = ""
	}
	if path, isURL := strings.CutPrefix(text, "file://"); isURL {
		return "file://" + here.moved(path, inPlugins)
	}
	return here.moved(text, inPlugins)
}

func (c pluginContext) Local(text string) string {
	home, _ := c.s.LookupEnv("HOME")
	return strings.NewReplacer(inPlugins.Project, c.s.here().Project, inPlugins.Home, home).Replace(text)
}

func (c pluginContext) IsSecret(file project.Path) bool {
	_, isSecret := c.s.secretBehind(file)
	return isSecret || file.IsPrivate()
}

func (c pluginContext) Reads(file project.Path) []string {
	c.s.noteUse(file, controller.Looked)
	if file.IsFile() && file.IsInProject() || c.s.Plan.Writes(file.Abs()) {
		return []string{file.Abs()}
	}
	return c.s.sourcesAt(file)
}

func (c pluginContext) Variable(name string) value.Value {
	if v, isSet := c.s.Variable(name); isSet {
		return v
	}
	return nil
}

func (c pluginContext) HasReadSecret() bool {
	// The variables of a template lookup were evaluated around it.
	return c.s.read.Any() || c.s.readAround.Has(secrecy.NoLog) || c.s.calls.via != nil && c.s.readAround.Any()
}

func (c pluginContext) isForSecret() (is bool) {
	if is = c.s.calls.forSecret; !is {
		c.s.secretly(func() { is = c.s.says(playbook.NoLog, true) || c.s.says(playbook.Diff, false) })
	}
	return is
}

func (c pluginContext) Recorded(request answers.Request) (answers.Answer, bool) {
	request.OnlyRecorded = true
	answer, state := c.s.recorded(c.s.placed(request))
	return answer, state == answers.Current
}

func (c pluginContext) Consult(request answers.Request) (answer answers.Answer, read marks.Set, withheld value.Value) {
	s := c.s
	request.Secret = request.Secret || request.Kind != answers.Plugin && (c.HasReadSecret() || c.isForSecret())
	request.Python = s.Library.Python
	if request.Kind == answers.Pipe || request.Call != nil && request.Call.Python != nil && request.Call.Python.Once {
		request = s.apartByTags(request)
	}
	// Past an answer that is yet to come, it is not known whether Ansible would get here.
	if before := s.read.And(s.readAround); !s.Redact && before.Withheld {
		if _, isRecorded := c.Recorded(request); !isRecorded {
			return answer, before, before.Secret("")
		}
	}
	read = s.apart(func() {
		var state answers.State
		if s.engine.Waiting(func() { answer, state = s.put(request) }); state != answers.Current {
			answer, withheld = answers.Answer{}, s.unknownAnswer(request)
		}
	})
	return answer, read, withheld
}

func (c pluginContext) Use(question string) (use plugin.Use, err error) {
	s := c.s
	sites := append(slices.Clip(s.calls.via), c.site)
	if s.iteration != nil || slices.ContainsFunc(sites, func(site templar.Site) bool { return site.Repeats }) {
		return use, value.Refuse("Ansible would run this for each item of a loop, and only the node knows the items").
			WithHint("if one answer will do for all, take it before the loop, with set_fact").Late()
	}
	if once := s.settings[playbook.RunOnce]; s.host != nil && (once == nil || once.Value != value.Bool(true)) { // The limit may choose another.
		use.Host = s.host.Name
	}
	if s.owner != nil && s.owner != s.host {
		use.Of = s.owner.Name
	}
	if s.calls.task != nil {
		use.Task = titleOf(s.calls.task, s.role)
	}
	s.apart(func() {
		if name, inLoop := c.Variable("ansible_loop_var").(value.String); inLoop {
			item, _ := value.KnownText(s.get(string(name)), "") // Without it, the turn tells them apart.
			use.Item = fmt.Sprintf("%x", sha256.Sum256([]byte(c.Portable(item))))[:16]
		}
	})
	use.Turn = s.turnAt(fmt.Sprint(use, question, s.tagging()), fmt.Sprint(s.now, sites))
	return use, nil
}

// titleOf returns what is likely to stay the same of a task, as it is written.
func titleOf(task *playbook.Task, role *activeRole) string {
	words := []string{task.ActionName, task.Register}
	if task.Name != nil {
		words[0] = task.Name.Raw
	} else if task.Module != nil && task.Module.AnyOption {
		for _, pair := range task.Args {
			words = append(words, pair.Name())
		}
	}
	if role != nil {
		words = append([]string{role.Name, ":"}, words...)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
