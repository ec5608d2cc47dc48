package lower

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
)

// This file follows the calls on the controller that only fetch for the hosts, and hands their files to the tasks that take them.

// learnOfChores reports whether the last round has shown more of which are followed.
func (p *Playbook) learnOfChores() bool {
	given := controller.Circumstances{Lacking: map[diag.Pos]bool{}, Partial: p.Limit != "" || p.Group != "" || len(p.Tags)+len(p.SkipTags) > 0, Project: p.owns}
	for _, lessons := range p.lessonsOf {
		for pos := range lessons.lacking {
			given.Lacking[pos] = true
		}
	}
	return p.Plan.Trail.Learn(p.logs(), given)
}

// owns is a controller.Project.
func (p *Playbook) owns(name string) bool {
	file := p.Root.Join(name)
	return file.IsInProject() || !file.IsPrivate()
}

func (s *scope) disk() controller.Disk {
	return controller.Disk{Trail: &s.Plan.Trail, Project: s.owns, Own: s.log.Deeds}
}

// follow returns the result of a call that need not run.
func (c *localCall) follow(at site) (result value.Value, followed bool) {
	if status, ok := module.StatusOf(c.request, choreDisk{c}); ok && at == onController {
		return c.followStatus(status)
	}
	request, creds := c.withoutIdleCredentials()
	chore, fields, ok := module.Follow(request, choreDisk{c})
	if request.Downloads() && slices.ContainsFunc(request.Args, func(arg module.Arg) bool { return arg.IsSubject() && value.HoldsSecret(arg.Value) }) {
		c.log.Pending = true
	}
	if request.Downloads() {
		c.log.Consumed = append(c.log.Consumed, controller.Probed(c.read.Names())...)
	}
	if !ok {
		return nil, false
	}
	file := c.Root.Join(chore.Path)
	deed := &controller.Deed{
		Chore: chore, Pos: c.request.Pos, Place: slices.Clone(c.now), When: c.reached(), Wide: c.s.isWide(chore.Path), Shared: file.IsInProject(),
	}
	if chore.Kind == module.Downloads && chore.Inside {
		deed.Wide = c.s.isWide(path.Dir(chore.Path))
	}
	if isOfAnswers(deed.When) { // What the controller has, it has from then on.
		deed.When = ir.Truth(true)
	}
	isWanted, _ := value.Boolean(c.s.get(settings.Prepare)) // One that is not set is no boolean.
	deed.Real = isWanted || c.Plan.Trail.Dropped(deed.Spot()) || file.IsTracked() ||
		chore.From != "" && !c.s.disk().Recipe(path.Clean(chore.From), c.now).IsFollowed()
	if chore.Download != nil {
		c.judgeDownload(deed, creds)
	}
	isNew := c.noveltyOf(deed)
	c.log.Deeds = append(c.log.Deeds, deed)
	if deed.Real || at == onBoth {
		return nil, !deed.Real
	}
	if creds.onlySecrets {
		c.read = deed.Marks
	}
	return c.conclude(fields.With("changed", value.Bool(true)).With("failed", value.Bool(false)), isNew, nil), true
}

// isWide reports whether a folder holds much that is not the playbook's doing.
func (s *scope) isWide(folder string) bool {
	return slices.Contains([]string{"/tmp", "/var/tmp", s.atHome("~")}, folder) || s.holdsPlaybook(folder)
}

// noveltyOf returns whether a deed is new to a node: it has not yet applied one with the same outcome.
func (c *localCall) noveltyOf(deed *controller.Deed) ir.Expr {
	item := 0
	for _, earlier := range c.log.Deeds {
		if slices.Equal(earlier.Place, deed.Place) {
			item++
		}
	}
	title := c.step.Origin.Title()
	return &ir.NewAnswer{Name: shortDigest(title, c.identity(""), item), Stamp: shortDigest(c.outcomeOf(deed)), Title: title, OnController: true}
}

func shortDigest(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

// outcomeOf says what a deed brings, in words that are the same on any machine.
func (c *localCall) outcomeOf(deed *controller.Deed) string {
	words := fmt.Sprint(deed.Kind)
	for _, list := range []ir.Expr{deed.Options, deed.Include, deed.Exclude} {
		items, _ := ir.KnownList(list)
		words += fmt.Sprintf("%q", items)
	}
	if deed.From != "" {
		return words + strings.Join(lists.Map(c.s.disk().Recipe(path.Clean(deed.From), deed.Place).Sources(), c.outcomeOf), " ")
	} else if deed.Download == nil {
		return words
	} else if digest := c.digestOf(deed, "sha256"); digest != "" {
		return words + digest
	} else if deed.Download.Checksum != nil {
		words += describe.Expr(deed.Download.Checksum)
	}
	if own := c.listed(deed); own != nil && !deed.SecretURL {
		return words + own.Name
	}
	return words
}

// followStatus answers for a path that chores have made, or are about to.
func (c *localCall) followStatus(status module.Status) (result value.Value, followed bool) {
	recipe, spot := c.s.disk().Recipe(status.Path, c.now), controller.Spot{Task: controller.TaskAt(c.request.Pos), Path: status.Path}
	sources, file := recipe.Sources(), c.Root.Join(status.Path)
	isReal := func(deed *controller.Deed) bool { return deed.Real }
	var fields *value.Dict
	switch {
	case c.Plan.Trail.Lacks(c.request.Pos) && len(recipe.Deeds) > 0 || slices.ContainsFunc(sources, isReal):
		return nil, false
	case recipe.Exact:
		var checksum value.Value
		if len(sources) == 1 {
			checksum = c.checksumOf(sources[0], status.Algorithm)
		}
		fields = status.Present(false, checksum)
	case recipe.IsFolder() && !slices.ContainsFunc(recipe.Deeds, isReal):
		fields = status.Present(true, nil)
	case c.Plan.Trail.Dropped(spot) || file.IsTracked() || file.IsBuiltin() || c.s.isMadeLive(file) || c.s.isLive(file, controller.Fills):
		return nil, false
	default: // What an earlier run has left on this machine must not decide whether the nodes download.
		c.log.Guesses = append(c.log.Guesses, controller.Guess{Spot: spot, Place: slices.Clone(c.now)})
		fields = status.Absent()
	}
	return c.conclude(fields.With("changed", value.Bool(false)).With("failed", value.Bool(false)), ir.Truth(true), nil), true
}

// choreDisk implements module.Disk.
type choreDisk struct{ *localCall }

func (d choreDisk) Place(name string) (string, bool) { return d.s.Resolve("", name) }

func (d choreDisk) Source(name string) (string, bool) {
	recipe, found := d.s.recipeFor(name)
	if !found && path.IsAbs(name) {
		return path.Clean(name), true
	}
	return recipe.Path, found
}

func (d choreDisk) IsFolder(name string) bool {
	recipe := d.s.disk().Recipe(name, d.now)
	return recipe.IsFolder() || !recipe.Removed && (d.s.isWide(name) || d.Root.Join(name).IsDir())
}

func (d choreDisk) TemporaryName() string {
	return shortDigest(d.step.Origin.Title(), d.identity(""), len(d.log.Deeds)-d.deedsBefore())[:8]
}

// deedsBefore counts those of earlier tasks.
func (l *lowerer) deedsBefore() int {
	first := slices.IndexFunc(l.log.Deeds, func(deed *controller.Deed) bool { return slices.Equal(deed.Place, l.now) })
	if first < 0 {
		return len(l.log.Deeds)
	}
	return first
}

// recipeFor returns the recipe for a src, if a node can make what that leads to.
func (s *scope) recipeFor(name string) (recipe controller.Recipe, found bool) {
	if len(s.log.Deeds) == 0 && !s.Plan.Trail.Started() {
		return recipe, false
	}
	if name = s.atHome(name); strings.HasPrefix(name, "~") {
		name = "/" + name // As Locate has it in a review.
	}
	for _, dir := range s.SearchPath("files") {
		file := dir.Join(name)
		if file.IsBuiltin() {
			continue
		}
		own := s.disk().Recipe(file.Abs(), s.now)
		switch {
		case own.Exact:
			return own, own.IsFollowed()
		case s.isPromised(file):
			return own, false
		case hasContent(file) && (file.IsInProject() || !own.IsFollowed()): // An archive may lack it, and so leave it as it is.
			return own, false
		case !found && own.IsFollowed():
			recipe, found = own, true
		}
	}
	return recipe, found
}

func hasContent(file project.Path) bool {
	if !file.IsDir() {
		return file.IsFile()
	}
	children, _ := file.List()
	return len(children) > 0
}

// stock implements module.Stock.
type stock struct {
	*taskRun
	s *scope
}

func (st stock) Take(name string, withModes bool) (module.Stocked, bool) {
	recipe, found := st.s.recipeFor(name)
	if !found {
		return module.Stocked{}, false
	}
	making := controller.Making{Disk: st.s.disk(), WithModes: withModes, Prepare: st.prepareDownload}
	stocked, base := making.Make(recipe)
	st.log.Takes = append(st.log.Takes, controller.Take{Path: recipe.Path, Place: slices.Clone(st.now), Deeds: making.Used})
	return module.Stocked{Steps: making.Steps, Path: stocked, Name: base}, true
}

// Embeds implements module.Stock.
func (st stock) Embeds(file project.Path) (why string, origin diag.Pos) {
	if !st.Plan.Trail.Started() {
		return "", origin
	}
	pending := st.s.disk().Recipe(file.Abs(), st.now).Sources()
	for i := 0; i < len(pending); i++ {
		if deed := pending[i]; deed.Why != "" {
			return deed.Why, deed.Pos
		} else if deed.From != "" {
			pending = append(pending, st.s.disk().Recipe(path.Clean(deed.From), deed.Place).Sources()...)
		}
	}
	return "", origin
}
