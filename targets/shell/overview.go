package shell

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
	"github.com/rolec/rolec/targets/internal/node"
)

// overview is what --stage and --prune must know of a whole program.
type overview struct {
	livePaths []string
	// live holds the tasks whose own change can be a restart.
	live map[*ir.Task]bool
	// inUse has a pattern for each file or folder that a step may write or read.
	inUse []string
	// unprunable says why no file can be told to be out of use, if so.
	unprunable string
	// restarters says how to have each unit restarted.
	restarters map[string]*restarter
}

// restarter lists the handlers to notify for a restart, and the play that runs them.
type restarter struct {
	play     int
	handlers []ir.HandlerID
}

func overviewOf(program *ir.Program) overview {
	o := overview{livePaths: wiring.LivePaths(program), live: map[*ir.Task]bool{}, restarters: map[string]*restarter{}}
	graph, temporary := wiring.Of(program), map[ir.Expr]bool{}
	for _, site := range graph.Sites {
		action, acts := site.Step.(ir.Action)
		if made, ok := action.(*ir.Temporary); ok {
			temporary[made.Path] = true
		} else if acts && site.Task != nil {
			o.notePaths(site, action, temporary)
			o.noteRestarts(graph, site)
		}
	}
	if program.Partial {
		o.unprunable = "tags have chosen only some of the tasks"
	}
	o.inUse = lists.Distinct(o.inUse)
	return o
}

func (o *overview) notePaths(site *wiring.Site, action ir.Action, temporary map[ir.Expr]bool) {
	if _, isFolder := action.(*ir.Directory); isFolder || !site.Acts() {
		return
	}
	footprint := action.Footprint()
	_, removes := action.(*ir.Remove)
	_, isFile := action.(*ir.File)
	_, fetches := action.(*ir.Fetch)
	if isFile && site.Path != "" {
		footprint.Writes = []ir.Expr{ir.Text(site.Path)}
	}
	for _, written := range footprint.Writes {
		if parts, _ := partsOfPath(written); temporary[parts[0]] {
			continue
		}
		if site.Handler == nil && slices.ContainsFunc(o.livePaths, func(live string) bool { return mayOverlap(written, live) }) {
			o.live[site.Task] = true
		}
		if pattern := pathPattern(written); pattern != "*" && !removes {
			o.inUse = append(o.inUse, pattern)
		} else if isFile || fetches {
			o.unprunable = "only the node knows which file " + site.Task.Origin.Pos.String() + " writes"
		}
	}
	for _, read := range footprint.Reads {
		if known, _ := ir.Known(read); path.IsAbs(known) {
			o.inUse = append(o.inUse, pathPattern(read))
		}
	}
}

// partsOfPath takes apart a path that the node puts together. expands says that
// the node then replaces a leading ~ and environment variables.
func partsOfPath(name ir.Expr) (parts []ir.Expr, expands bool) {
	applied, _ := name.(*ir.Apply)
	if applied != nil && applied.Op == ir.OpExpand {
		parts, _ = partsOfPath(applied.Args[0])
		return parts, true
	} else if applied != nil && applied.Op == ir.OpConcat {
		return applied.Args, false
	}
	return []ir.Expr{name}, false
}

var (
	patternSigns = strings.NewReplacer("*", "?", "[", "?", `\`, "?", "\n", "?")
	expanded     = regexp.MustCompile(`^~[^/]*|\$(\{[^}]*\}|\w*)`)
)

// pathPattern returns a shell pattern that matches a path, and maybe others.
func pathPattern(name ir.Expr) string {
	var pattern string
	parts, expands := partsOfPath(name)
	for _, part := range parts {
		if text, known := ir.Known(part); known {
			pattern += patternSigns.Replace(text)
		} else if !strings.HasSuffix(pattern, "*") {
			pattern += "*"
		}
	}
	if expands {
		pattern = expanded.ReplaceAllString(pattern, "*")
	}
	if pattern = path.Clean(pattern); pattern[0] != '/' && pattern[0] != '*' {
		return "*" + strings.TrimLeft(pattern, "./")
	}
	return pattern
}

// mayOverlap judges a path that only the node knows by its known start.
func mayOverlap(name ir.Expr, folder string) bool {
	if known, ok := ir.Known(name); ok {
		return filetree.Overlap(known, folder)
	}
	parts, _ := partsOfPath(name)
	if first, _ := ir.Known(parts[0]); strings.HasPrefix(first, "~") && filetree.Holds("/etc", folder) {
		return false
	}
	start, _, _ := strings.Cut(pathPattern(name), "*")
	return strings.HasPrefix(folder, start) || filetree.Holds(folder, start)
}

func (o *overview) noteRestarts(graph *wiring.Graph, site *wiring.Site) {
	if site.Handler == nil {
		unit, isUnit := site.Step.(*ir.Unit)
		if isUnit && unit.State != ir.UnitUntouched && unit.State != ir.UnitStarted || disruptsUnits(site) ||
			slices.ContainsFunc(graph.Effects(site), func(e wiring.Effect) bool { return e.Refreshes() || e.Verb == wiring.Stop }) {
			o.live[site.Task] = true
		}
		return
	}
	effects := graph.Effects(site)
	if len(effects) == 0 || effects[0].Verb != wiring.Restart || site.May() || o.restarters[effects[0].Unit] != nil {
		return
	}
	// Other handlers may listen for the same name, such as one that guards the restart.
	var fewest []ir.HandlerID
	for _, other := range graph.Sites {
		if other.Task != nil && slices.Contains(other.Task.Notify, site.Handler.ID) && (fewest == nil || len(other.Task.Notify) < len(fewest)) {
			fewest = other.Task.Notify
		}
	}
	if fewest == nil {
		fewest = []ir.HandlerID{site.Handler.ID}
	}
	o.restarters[effects[0].Unit] = &restarter{site.Play.Number, fewest}
}

// disruption matches a call of systemctl or service that may end or reload a unit's processes.
var disruption = regexp.MustCompile(`(^|[\s/;&|("'])(systemctl|service)\s([^;&|\n]*[\s"'])?(` +
	`([a-z-]*restart|(force-)?reload|stop|kill|isolate|reboot|poweroff)($|[^\w.@-])|` +
	`(disable|mask)\s[^;&|\n]*--now|--now\s[^;&|\n]*(disable|mask))`)

// disruptiveState matches the states in which modules agree for such work.
var disruptiveState = regexp.MustCompile(`\b(restarted|reloaded|stopped|killed)\b`)

// disruptsUnits sees what has no Effect: a unit that only the node can name, a user's, a rarer verb, a module of Ansible's, or a delegate's work.
func disruptsUnits(site *wiring.Site) bool {
	if module, ok := site.Step.(*ir.Module); ok {
		return mentionsDisruption(module.Arguments)
	} else if delegate, ok := site.Step.(*ir.Delegate); ok {
		return len(overviewOf(&ir.Program{Plays: []*ir.Play{{Steps: delegate.Errand.Steps}}}).live) > 0
	}
	run, isRun := site.Step.(*ir.Run)
	if !isRun {
		return false
	}
	items, isSplit := run.Argv.(ir.Items)
	if !isSplit { // The node splits the command line.
		items = ir.Items{run.Argv}
	}
	words := lists.Map(items, describe.Document)
	if run.Script != nil {
		words = append(words, describe.Document(run.Script))
	}
	return disruption.MatchString(strings.Join(words, " "))
}

func mentionsDisruption(arguments ir.Expr) bool {
	for text := range walk.Parts[ir.Text](arguments) {
		if disruptiveState.MatchString(string(text)) {
			return true
		}
	}
	return false
}

// overviewSettings emits what runtime/prune.sh read.
func (e *emitter) overviewSettings(program *ir.Program) {
	if e.boot {
		return
	}
	var plays, restarters []string
	for _, play := range program.Plays {
		number := strconv.Itoa(play.Number)
		plays = append(plays, number+"="+cmp.Or(url.QueryEscape(play.Name), number))
	}
	for _, unit := range slices.Sorted(maps.Keys(e.overview.restarters)) {
		entry := unit + "=" + strconv.Itoa(e.overview.restarters[unit].play)
		for _, handler := range e.overview.restarters[unit].handlers {
			entry += "," + string(node.DebtTo(handler))
		}
		restarters = append(restarters, entry)
	}
	set := func(name, separator string, items ...string) {
		e.line(name + "=" + string(quote(strings.Join(items, separator))))
	}
	e.comment("For --stage, which stops before a write to live_paths, and --prune, which keeps what is in_use.")
	set("playbook", "", url.QueryEscape(program.Playbook))
	set("play_names", " ", plays...)
	if e.delivery == nil {
		set("restarters", " ", restarters...)
	}
	set("unit_folders", " ", unitfile.Folders...)
	set("unprunable", "", e.overview.unprunable)
	set("live_paths", "\n", e.overview.livePaths...)
	if e.delivery == nil {
		set("in_use", "\n", e.overview.inUse...)
		return
	}
	e.comment("A secret may be part of a unit's name or of a path.")
	e.delivery.hasSecrets = true
	e.define("take_secrets", e.capture(func() {
		e.line(e.invoke("require_secrets"))
		e.assign("restarters", ir.Text(strings.Join(restarters, " ")))
		e.assign("in_use", ir.Text(strings.Join(e.overview.inUse, "\n")))
	}))
}
