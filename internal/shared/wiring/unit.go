package wiring

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/describe"
)

// Read says that a unit reads a path when it starts.
type Read struct {
	Unit, Path string
	As         Use
}

// Use is what a path is to a unit. It completes "the unit has it as".
type Use string

// The values of Read.As.
const (
	UnitFile        Use = "its unit file"
	DropIn          Use = "a drop-in"
	EnvironmentFile Use = "an EnvironmentFile"
	Program         Use = "its program"
	Argument        Use = "an argument"
)

// programFolders are where systemd looks for a program that has no path.
var programFolders = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}

// startCommands run when a service starts. ExecStop and ExecReload are left out:
// their files are read when they run, so no restart is owed to them.
var startCommands = []string{"ExecCondition", "ExecStartPre", "ExecStart", "ExecStartPost"}

// units is what a program's own files say of units.
type units struct {
	// settings holds each unit's file with its drop-ins.
	settings map[string]*unitfile.File
	// own holds the units whose file the program writes.
	own   map[string]bool
	reads []Read
	// boundTo lists the units that stop and restart with a unit.
	boundTo map[string][]string
	// writers holds the last site that gives each path its whole content or target.
	writers map[string]*Site
}

func readUnits(sites []*Site) *units {
	u := &units{settings: map[string]*unitfile.File{}, own: map[string]bool{}, boundTo: map[string][]string{}, writers: map[string]*Site{}}
	places := map[string][]unitfile.Place{}
	for _, site := range sites {
		if _, isFolder := site.Step.(*ir.Directory); site.Path == "" || isFolder {
			continue
		}
		if _, edits := site.Step.(*ir.Edit); !edits {
			u.writers[site.Path] = site
		}
		if place, ok := unitfile.Locate(site.Path); ok && !slices.Contains(places[place.Unit], place) {
			places[place.Unit] = append(places[place.Unit], place)
		}
	}
	for _, unit := range slices.Sorted(maps.Keys(places)) {
		u.readUnit(unit, places[unit])
	}
	return u
}

func (u *units) readUnit(unit string, places []unitfile.Place) {
	slices.SortStableFunc(places, func(a, b unitfile.Place) int { return strings.Compare(a.DropIn, b.DropIn) })
	var text strings.Builder
	for _, place := range places {
		text.WriteString(u.content(place.Path()) + "\n\n")
		if place.DropIn == "" {
			u.own[unit] = u.own[unit] || u.writers[place.Path()] != nil
			u.add(Read{unit, place.Path(), UnitFile})
		} else {
			u.add(Read{unit, place.Path(), DropIn})
		}
	}
	settings := unitfile.Parse(unit, text.String())
	u.settings[unit] = settings
	for _, key := range []string{"Requires", "BindsTo", "PartOf"} {
		for _, other := range settings.Words("Unit", key) {
			u.boundTo[other] = append(u.boundTo[other], unit)
		}
	}
	environment := quotedWord.FindAllString(strings.Join(settings.Values("Service", "Environment"), " "), -1)
	for _, file := range settings.Values("Service", "EnvironmentFile") {
		file = path.Clean(strings.TrimPrefix(file, "-"))
		u.add(Read{unit, file, EnvironmentFile})
		environment = append(environment, strings.Split(u.content(file), "\n")...)
	}
	for _, key := range startCommands {
		for _, command := range settings.Values("Service", key) {
			u.readCommand(unit, command, environment)
		}
	}
}

var (
	absolutePath = regexp.MustCompile(`(?:^|[\s"'=,@]|file://)(/[^\s"',;:]+)`)
	quotedWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	variableUse  = regexp.MustCompile(`\$\{?(\w+)`)
)

func (u *units) readCommand(unit, command string, environment []string) {
	program, arguments, _ := strings.Cut(strings.TrimLeft(command, "-@:+!|"), " ")
	if program = strings.Trim(program, `"'`); path.IsAbs(program) {
		u.add(Read{unit, path.Clean(program), Program})
	} else {
		for _, folder := range programFolders {
			u.add(Read{unit, path.Join(folder, program), Program})
		}
	}
	for _, use := range variableUse.FindAllStringSubmatch(arguments, -1) {
		for _, assignment := range environment {
			if value, sets := strings.CutPrefix(strings.TrimLeft(assignment, `"' `), use[1]+"="); sets {
				arguments += " " + value
			}
		}
	}
	for word := range strings.SplitSeq(arguments, " ") {
		if strings.Contains(word, "/") {
			for _, found := range pathsInWord.Get(word) {
				u.add(Read{unit, found, Argument})
			}
		}
	}
}

// pathsInWord remembers, since the pattern is slow and hosts have most words in common.
var pathsInWord = memo.New(func(word string) (paths []string) {
	for _, match := range absolutePath.FindAllStringSubmatch(word, -1) {
		paths = append(paths, path.Clean(match[1]))
	}
	return paths
}, func(word string, _ []string) int { return 2 * len(word) })

// add notes a read, and that of whatever a managed link on the way leads to.
func (u *units) add(read Read) {
	if slices.ContainsFunc(u.reads, func(other Read) bool { return other.Unit == read.Unit && other.Path == read.Path }) {
		return
	}
	u.reads = append(u.reads, read)
	for at := read.Path; len(at) > 1 && len(read.Path) < maxPath; at = path.Dir(at) {
		if site := u.writers[at]; site != nil {
			if link, ok := site.Step.(*ir.Link); ok && cleanPath(link.Target) != "" {
				target := cleanPath(link.Target)
				if !path.IsAbs(target) {
					target = path.Join(path.Dir(at), target)
				}
				u.add(Read{read.Unit, at, read.As})
				u.add(Read{read.Unit, path.Join(target, read.Path[len(at):]), read.As})
				return
			}
		}
	}
}

// maxPath ends a chain of links that lead below themselves.
const maxPath = 512

func (u *units) content(file string) string {
	if site := u.writers[file]; site != nil {
		if written, ok := site.Step.(*ir.File); ok && written.Content != nil {
			return describe.Document(written.Content)
		}
	}
	return ""
}

// staysUp reports whether a unit keeps running with the files that it started with.
func (u *units) staysUp(unit string) bool {
	last := func(key string) string {
		values := append([]string{""}, u.settings[unit].Values("Service", key)...)
		return values[len(values)-1]
	}
	if path.Ext(unit) == ".service" && last("Type") == "oneshot" {
		return slices.Contains([]string{"yes", "true", "on", "1"}, last("RemainAfterExit"))
	}
	return path.Ext(unit) == ".service" || path.Ext(unit) == ".socket"
}

// Reads lists the units that keep running with the old state of what a site writes.
func (g *Graph) Reads(site *Site) []Read {
	var found []Read
	for _, read := range g.units().reads {
		if g.supplies(site, read) && g.units().staysUp(read.Unit) {
			found = append(found, read)
		}
	}
	return found
}

func (g *Graph) supplies(site *Site, read Read) bool {
	switch step := site.Step.(type) {
	case *ir.Directory:
		return false
	case *ir.Remove:
		return cleanPath(step.Path) == read.Path
	case *ir.Unpack:
		// An archive's members are not known. It is taken to hold a program that nothing else supplies.
		return read.As == Program && g.units().writers[read.Path] == nil && g.soleUnpackOf(read.Path) == site
	}
	return site.Path == read.Path
}

func (g *Graph) soleUnpackOf(program string) *Site {
	var sole *Site
	for _, site := range g.Sites {
		if unpack, ok := site.Step.(*ir.Unpack); ok && len(cleanPath(unpack.Into)) > 1 && filetree.Holds(cleanPath(unpack.Into), path.Dir(program)) {
			if sole != nil {
				return nil
			}
			sole = site
		}
	}
	return sole
}

// Owns reports whether the program writes a unit's own file.
func (g *Graph) Owns(unit string) bool { return g.units().own[unit] || g.units().own[templateOf(unit)] }

// templateOf turns a@b.service into a@.service, and leaves other names alone.
func templateOf(unit string) string {
	if before, _, isInstance := strings.Cut(unit, "@"); isInstance {
		return before + "@" + path.Ext(unit)
	}
	return unit
}
