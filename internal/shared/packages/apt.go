package packages

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// The arguments of apt-get that a Want may have.
const (
	NoRecommends  = "--no-install-recommends"
	TargetRelease = "--target-release="
)

const mainAptList = "/etc/apt/sources.list"

// systemLists are where an image may have the platform's own sources.
var systemLists = []string{mainAptList, mainAptList + ".d/debian.sources", mainAptList + ".d/ubuntu.sources"}

// aptReader finds the sources, keys and preferences that a program gives apt.
type aptReader struct {
	*Request
	files   *hostFiles
	offline ir.Offline
	// lists has each version of a file of sources that was there at an installation.
	lists []aptList
	// hasUnseenKey says that apt is given a key for all sources whose content cannot be had, as from a keyserver.
	hasUnseenKey bool
}

type aptList struct {
	name string
	*File
}

func newAptReader(r *Request, files *hostFiles, offline ir.Offline) reader {
	return &aptReader{Request: r, files: files, offline: offline}
}

func (a *aptReader) step(site *wiring.Site) {
	switch step := site.Step.(type) {
	case *ir.AptSource:
		line, known := a.files.text(step.Line)
		if !step.Absent {
			name, _ := ir.Known(step.Path)
			a.files.addLines(site, mainAptList+".d/"+path.Base(cmp.Or(name, "unnamed.list")), line, known)
			return
		}
		for _, name := range matching(a.files.now, mainAptList, mainAptList+".d/*.list") {
			a.files.dropLines(site, name, func(other string) bool { return slices.Equal(strings.Fields(other), strings.Fields(line)) })
		}
	case *ir.SigningKey:
		if step.Manager != ir.Apt || step.Absent {
			return
		}
		key := a.files.given(site, step.Content, step.From)
		keyring, _ := ir.Known(step.Keyring)
		if keyring != "" && !strings.HasPrefix(keyring, "/etc/apt/trusted.gpg") {
			a.files.write(path.Clean(keyring), key, nil)
		} else if key.IsKnown() {
			a.Keys = append(a.Keys, key)
		} else {
			a.hasUnseenKey = true
		}
	default:
		if addsUnseenSources(site) {
			a.files.addLines(site, unseenList, "", false)
		}
		a.hasUnseenKey = a.hasUnseenKey || addsUnseenKey(site)
	}
}

// unseenList stands for the files of sources whose very names are not known.
const unseenList = mainAptList + ".d/*.list"

var sourceCommand = regexp.MustCompile(`\b(add-apt|apt-add)-repository\b|(>|\btee(\s+-a)?\s|\s-[oO])\s*["']?/etc/apt/sources\.list`)

// addsUnseenSources reports whether a step looks as if it adds sources that hostFiles does not follow.
func addsUnseenSources(site *wiring.Site) bool {
	switch step := site.Step.(type) {
	case *ir.Run:
		return sourceCommand.MatchString(artifacts.CommandText(step))
	case *ir.Module:
		return strings.HasSuffix(step.Code.Name, ".apt_repository") || strings.HasSuffix(step.Code.Name, ".deb822_repository")
	case *ir.File:
		return site.Path == "" && strings.HasPrefix(ir.KnownStart(step.Path), mainAptList)
	}
	return false
}

var keyCommand = regexp.MustCompile(`\bapt-key\b.*\b(add|adv)\b|/etc/apt/trusted\.gpg`)

// addsUnseenKey is the same for a key that may sign any source.
func addsUnseenKey(site *wiring.Site) bool {
	switch step := site.Step.(type) {
	case *ir.Run:
		return keyCommand.MatchString(artifacts.CommandText(step))
	case *ir.Module:
		return strings.HasSuffix(step.Code.Name, ".apt_key")
	}
	return false
}

func (a *aptReader) want(want Want, _ *wiring.Site) Want { return want }

func (a *aptReader) install() {
	for _, name := range matching(a.files.now, mainAptList, mainAptList+".d/*.list", mainAptList+".d/*.sources") {
		a.lists = lists.AppendNew(a.lists, aptList{name, a.files.now[name]})
	}
	for _, name := range matching(a.files.now, "/etc/apt/preferences", "/etc/apt/preferences.d/*") {
		if ending := path.Ext(name); ending != "" && ending != ".pref" {
			continue
		} else if file := a.files.now[name]; file.IsKnown() {
			a.Preferences = lists.AppendNew(a.Preferences, file)
			a.noteSecrets(file.site.Task)
		} else {
			a.obstruct(diag.Errorf(file.site.Task.Origin.Pos, "only the node knows what %s holds", name).WithHint("write the whole file, from variables"))
		}
	}
}

var aptSetting = regexp.MustCompile(`(?im)^[^/#\n]*\b(Install-Recommends|Default-Release)\s+"?([^";]*)"?\s*;`)

func (a *aptReader) options(arguments []string) (options []string) {
	recommends, release := true, ""
	for _, name := range append(matching(a.files.now, "/etc/apt/apt.conf.d/*"), matching(a.files.now, "/etc/apt/apt.conf")...) {
		for _, match := range aptSetting.FindAllStringSubmatch(a.files.now[name].Text, -1) {
			if strings.EqualFold(match[1], "Default-Release") {
				release = match[2]
			} else {
				recommends = !isNo(match[2])
			}
		}
	}
	for _, argument := range arguments {
		if named, ok := strings.CutPrefix(argument, TargetRelease); ok {
			release = named
		} else if strings.HasSuffix(argument, "-install-recommends") {
			recommends = argument != NoRecommends
		}
	}
	if !recommends {
		options = append(options, NoRecommends)
	}
	if release != "" {
		options = append(options, TargetRelease+release)
	}
	return options
}

func (a *aptReader) finish() {
	for _, name := range matching(a.files.ever, "/etc/apt/trusted.gpg", "/etc/apt/trusted.gpg.d/*") {
		if file := a.files.ever[name]; file.IsKnown() {
			a.Keys = append(a.Keys, file)
		} else {
			a.hasUnseenKey = true
		}
	}
	a.Keys = append(a.Keys, givenKeys(a.offline)...)
	for i, want := range a.Wants {
		if want.File != nil && !slices.Contains(want.Options, NoRecommends) && !hasArgument(want.Step, "--install-recommends") {
			a.Wants[i].Options = append([]string{NoRecommends}, want.Options...)
		}
	}
	for _, given := range a.offline.Repositories {
		entries, err := parseAptLines(given.Text)
		if err != nil {
			a.obstruct(diag.Errorf(given.Pos, "in rolec_repositories, %v", err).WithHint("write each item as a line of sources.list"))
		}
		a.add(entries, Source{Pos: given.Pos})
	}
	if replacesDefaults := a.addLists(); replacesDefaults || len(a.offline.Repositories) > 0 {
		return
	}
	own := a.Sources
	a.Sources = nil
	entries, _ := parseAptLines(strings.Join(a.Archive.Repositories, "\n")) // A test reads the table.
	a.add(entries, Source{Pos: a.Wants[0].Pos, IsDefault: true})
	for _, source := range own {
		a.addSource(source)
	}
}

func hasArgument(step *ir.Package, argument string) bool {
	items, _ := step.Options.(ir.Items)
	return slices.ContainsFunc(items, func(item ir.Expr) bool { known, _ := ir.Known(item); return known == argument })
}

// addLists adds the roles' sources, and reports whether they take the place of the platform's.
func (a *aptReader) addLists() (replacesDefaults bool) {
	found, _ := platform.Find(a.Host.Platform)
	for _, list := range a.lists {
		task := list.site.Task
		a.noteSecrets(task)
		if !list.IsKnown() || list.Download != nil {
			if len(a.offline.Repositories) == 0 {
				a.obstruct(diag.Errorf(task.Origin.Pos, "rolec cannot tell which repositories this task adds").WithHint(ListHint))
			}
			continue
		}
		parse := parseAptLines
		if path.Ext(list.name) == ".sources" {
			parse = parseAptParagraphs
		}
		entries, err := parse(list.Text)
		if err != nil {
			a.obstruct(diag.Errorf(task.Origin.Pos, "in %s, %v", list.name, err).WithHint("correct it: apt would refuse it too"))
		}
		a.add(entries, Source{Pos: task.Origin.Pos, Hidden: task.Sensitive})
		if found.OS != nil && !list.partial && slices.Contains(systemLists, list.name) {
			replacesDefaults = replacesDefaults || slices.ContainsFunc(entries, func(e aptEntry) bool { return e.parts[0] == found.OS.Release })
		}
	}
	return replacesDefaults
}

// passedOptions are those of a source that a resolver follows.
var passedOptions = []string{"check-valid-until", "valid-until-min", "valid-until-max", "check-date", "date-max-future", "inrelease-path", "by-hash"}

func (a *aptReader) add(entries []aptEntry, like Source) {
	for _, entry := range entries {
		if !entry.isFor(a.Host.Arch) {
			continue
		}
		source := like
		source.URL, source.Options = a.withLogin(strings.ReplaceAll(entry.url, "$(ARCH)", a.Host.Arch)), map[string]string{}
		source.Parts = lists.Map(entry.parts, func(part string) string { return strings.ReplaceAll(part, "$(ARCH)", a.Host.Arch) })
		if !strings.HasPrefix(source.URL, "http://") && !strings.HasPrefix(source.URL, "https://") {
			if len(a.offline.Repositories) == 0 || !a.isRoles(source) {
				a.obstruct(diag.Errorf(source.Pos, "rolec reads repositories only by https:// and http://").WithHint(ListHint))
			}
			continue
		}
		for _, name := range passedOptions {
			if value := strings.Fields(entry.options[name]); len(value) == 1 {
				source.Options[name] = value[0]
			}
		}
		source.Unvouched = isYes(entry.options["trusted"]) || isYes(entry.options["allow-insecure"])
		a.addKeys(&source, entry.options["signed-by"])
		a.addSource(source)
	}
}

func (a *aptReader) isRoles(source Source) bool {
	return !slices.ContainsFunc(a.offline.Repositories, func(given ir.Repository) bool { return given.Pos == source.Pos })
}

func (a *aptReader) addSource(source Source) {
	if !slices.ContainsFunc(a.Sources, func(other Source) bool { return other.String() == source.String() }) {
		a.Sources = append(a.Sources, source)
	}
}

func (a *aptReader) addKeys(source *Source, signedBy string) {
	if strings.Contains(signedBy, "-----BEGIN PGP") {
		source.Keys = []*File{{Text: unfoldKey(signedBy)}}
		return
	}
	var fingerprints []string
	for name := range strings.FieldsSeq(strings.ReplaceAll(signedBy, ",", " ")) {
		switch file := a.files.ever[path.Clean(name)]; {
		case !path.IsAbs(name):
			fingerprints = append(fingerprints, name)
		case file.IsKnown():
			source.Keys = append(source.Keys, file)
		case name == a.Archive.Keyring:
			source.Keys = append(source.Keys, append(givenKeys(a.offline), &File{Local: name, Optional: true})...)
		default:
			a.guessKeys(source)
		}
	}
	if len(fingerprints) > 0 {
		source.Options["signed-by"] = strings.Join(fingerprints, ",")
	}
	switch tasksGiveKeys := len(a.Keys) > len(a.offline.RepositoryKeys); {
	case len(source.Keys) > 0 || source.IsDefault:
	case a.hasUnseenKey && a.isRoles(*source):
		a.guessKeys(source)
	case a.hasUnseenKey, a.isRoles(*source) && !tasksGiveKeys:
		source.Unvouched = true
	}
}

// guessKeys is for a key that the image has, or that a command makes, most often with gpg --dearmor from one that a task has put there.
func (a *aptReader) guessKeys(source *Source) {
	source.Keys = slices.Concat(source.Keys, a.files.mayBeKeys(), a.Keys, []*File{{Local: a.Archive.Keyring, Optional: true}})
	source.Unvouched = true
}

// withLogin adds the credentials that the host's auth.conf has for a URL.
func (a *aptReader) withLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil {
		return address
	}
	for _, name := range matching(a.files.ever, "/etc/apt/auth.conf", "/etc/apt/auth.conf.d/*.conf") {
		for _, entry := range strings.Split("\n"+strings.Join(strings.Fields(a.files.ever[name].Text), "\n"), "\nmachine\n")[1:] {
			words := strings.Fields(entry)
			after := func(word string) string {
				if at := slices.Index(words, word); at >= 0 && at+1 < len(words) {
					return words[at+1]
				}
				return ""
			}
			// As in apt, a machine with no scheme is one that is reached by HTTPS.
			if !strings.Contains(words[0], "://") {
				words[0] = "https://" + words[0]
			}
			if _, fits := artifacts.CutPrefix(address+"/", words[0]); fits {
				parsed.User = url.UserPassword(after("login"), after("password"))
				return parsed.String()
			}
		}
	}
	return address
}

// givenKeys returns those of rolec_repository_keys.
func givenKeys(offline ir.Offline) []*File {
	return lists.Map(offline.RepositoryKeys, func(key string) *File {
		if strings.Contains(key, "-----BEGIN PGP") {
			return &File{Text: key}
		}
		return &File{Local: key}
	})
}
