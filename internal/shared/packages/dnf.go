package packages

import (
	"cmp"
	"fmt"
	"maps"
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

// The arguments of dnf that a Want may have. Those that end in = go on with a list of patterns, parted by commas.
const (
	NoWeakDependencies = "--setopt=install_weak_deps=0"
	NoBest             = "--nobest"
	DisableRepo        = "--disablerepo="
	EnableRepo         = "--enablerepo="
	Exclude            = "--exclude="
)

// StreamHint is the remedy wherever a modular stream is asked for.
const StreamHint = "take the program from a repository that has no streams, or put it on the machines' image and list it in rolec_preinstalled_packages"

const (
	repoFolder = "/etc/yum.repos.d/"
	// unseenRepos stands for the files of repositories whose very names are not known.
	unseenRepos = repoFolder + "*.repo"
	// managedRepos has what dnf config-manager changes. It is read last.
	managedRepos = repoFolder + "~.repo"
)

// Patterns returns those of the want's option that starts with a prefix, such as Exclude.
func (w Want) Patterns(prefix string) (patterns []string) {
	for _, option := range w.Options {
		if list, found := strings.CutPrefix(option, prefix); found {
			patterns = append(patterns, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		}
	}
	return patterns
}

// Uses reports whether dnf would read a source for the want.
func (w Want) Uses(source Source) bool {
	named := func(prefix string) bool {
		return slices.ContainsFunc(w.Patterns(prefix), func(pattern string) bool { fits, _ := path.Match(pattern, source.Parts[0]); return fits })
	}
	return named(EnableRepo) || !source.Disabled && !named(DisableRepo)
}

// dnfReader finds the repositories and keys that a program gives dnf.
type dnfReader struct {
	*Request
	files   *hostFiles
	offline ir.Offline
	// seen has each state of a repository that was there at an installation.
	seen []repo
	// stream is a step that has chosen a modular stream.
	stream *wiring.Site
	// hasUnseenKey says that rpm is given a key whose content cannot be had.
	hasUnseenKey bool
}

// repo is a repository's settings. Its Source has only what those do not tell.
type repo struct {
	repoSection
	Source
	isGiven bool
}

func newDnfReader(r *Request, files *hostFiles, offline ir.Offline) reader {
	return &dnfReader{Request: r, files: files, offline: offline}
}

const dnfCommand = `\b(?:dnf|yum)[^\n;&|]*?`

var (
	repoCommand   = regexp.MustCompile(dnfCommand + `\b(add-?repo|copr\s+enable)\b|\bsubscription-manager\s+repos\b|(>|\btee(\s+-a)?\s|\s-[oO])\s*["']?/etc/yum\.repos\.d`)
	switchCommand = regexp.MustCompile(dnfCommand + `config-manager\b[^\n;&|]*?\s(?:--)?(?:set-)?(en|dis)abled?[ \t]+([^\n;&|]*)`)
	setoptCommand = regexp.MustCompile(`\b([\w.-]+)\.enabled=(\w+)`)
	importCommand = regexp.MustCompile(`\brpm(keys)?\s.*--import\b`)
	crbCommand    = regexp.MustCompile(`\bcrb\s+enable\b`)
	streamCommand = regexp.MustCompile(dnfCommand + `\bmodule\b[^\n;&|]*\b(enable|install|switch-to)\b`)
)

func (d *dnfReader) step(site *wiring.Site) {
	if strings.HasPrefix(site.Path, "/etc/dnf/modules.d/") || strings.HasPrefix(site.Path, "/etc/dnf/modules.defaults.d/") {
		d.stream = site
	}
	var isUnseen bool
	switch step := site.Step.(type) {
	case *ir.SigningKey:
		if step.Manager != ir.Dnf || step.Absent {
			return
		} else if key := d.files.given(site, step.Content, step.From); key.IsKnown() {
			d.Keys = append(d.Keys, key)
		} else {
			d.hasUnseenKey = true
		}
	case *ir.Run:
		command := artifacts.CommandText(step)
		d.followSwitches(site, command)
		d.hasUnseenKey = d.hasUnseenKey || importCommand.MatchString(command)
		if isUnseen = repoCommand.MatchString(command); streamCommand.MatchString(command) {
			d.stream = site
		}
	case *ir.Module:
		isUnseen = slices.Contains([]string{".yum_repository", ".dnf_config_manager", ".rhsm_repository", ".copr"}, path.Ext(step.Code.Name))
	case *ir.File:
		isUnseen = site.Path == "" && strings.HasPrefix(ir.KnownStart(step.Path), repoFolder)
	case *ir.Edit:
		isUnseen = site.Path == "" && strings.HasPrefix(ir.KnownStart(step.Path), repoFolder)
	}
	if isUnseen {
		d.files.addLines(site, unseenRepos, "", false)
	}
}

// followSwitches notes the repositories that a command enables or disables.
func (d *dnfReader) followSwitches(site *wiring.Site, command string) {
	set := func(id string, isEnabled bool) {
		if id = strings.Trim(id, `"'`); id != "" && !strings.ContainsAny(id[:1], "-<>") && !strings.Contains(id, ">") && (isEnabled || !site.May()) {
			d.files.addLines(site, managedRepos, fmt.Sprintf("[%s]\nenabled=%t", id, isEnabled), true)
		}
	}
	for _, match := range switchCommand.FindAllStringSubmatch(command, -1) {
		for id := range strings.FieldsSeq(strings.ReplaceAll(match[2], ",", " ")) {
			set(id, match[1] == "en")
		}
	}
	for _, match := range setoptCommand.FindAllStringSubmatch(command, -1) {
		if strings.Contains(command, "config-manager") {
			set(match[1], isYes(match[2]))
		}
	}
	if crbCommand.MatchString(command) {
		set("crb", true)
	}
}

func (d *dnfReader) options(arguments []string) (options []string) {
	for _, argument := range arguments {
		if slices.ContainsFunc([]string{NoWeakDependencies, NoBest, DisableRepo, EnableRepo, Exclude}, func(prefix string) bool { return strings.HasPrefix(argument, prefix) }) {
			options = append(options, argument)
		}
	}
	return options
}

// want tells URLs from names, and stops at what cannot be resolved.
func (d *dnfReader) want(want Want, site *wiring.Site) Want {
	switch {
	case strings.HasPrefix(want.Spec, "@") && strings.Contains(want.Spec, ":"):
		d.obstruct(diag.Errorf(want.Pos, "rolec cannot bundle the modular stream %s", want.Spec).WithHint(StreamHint))
	case strings.HasPrefix(want.Spec, "@"):
		d.obstruct(diag.Errorf(want.Pos, "rolec cannot bundle the group %s", want.Spec).WithHint("name its packages, which dnf group info lists"))
	case want.File == nil && isWebAddress(want.Spec):
		folder, file := SplitURL(want.Spec)
		want.At = &Source{Pos: want.Pos, URL: folder, Parts: []string{file}, IsFile: true}
		if site != nil {
			want.At.Hidden, want.At.Unvouched = site.Task.Sensitive, hasArgument(want.Step, "--nogpgcheck")
		}
		want.Spec = artifacts.PublicName(want.Spec, want.At.Hidden)
	}
	if want.Step != nil && len(d.offline.Repositories) == 0 {
		items, _ := want.Step.Options.(ir.Items)
		for _, item := range items {
			option, _ := ir.Known(item)
			if release, found := strings.CutPrefix(option, "--releasever="); found && release != d.Release() || strings.HasPrefix(option, "--config=") {
				d.obstruct(diag.Errorf(want.Pos, "rolec cannot tell which repositories dnf has with %s", option).WithHint(ListHint))
			}
		}
	}
	return want
}

// Release returns the major version of the hosts' system, if that is known.
func (r *Request) Release() string {
	if found, _ := platform.Find(r.Host.Platform); found.OS != nil {
		return found.OS.MajorVersion
	}
	return ""
}

func (d *dnfReader) install() {
	if d.stream != nil {
		d.obstruct(diag.Errorf(d.stream.Task.Origin.Pos, "this task chooses a modular stream, which rolec cannot bundle").WithHint(StreamHint))
	}
	now := d.firstRepos()
	for _, name := range matching(d.files.now, repoFolder+"*.repo") {
		file := d.files.now[name]
		d.noteSecrets(file.site.Task)
		switch like := (Source{Pos: file.site.Task.Origin.Pos, Hidden: file.site.Task.Sensitive}); {
		case !file.IsKnown():
			d.unreadable(repo{Source: like}, "rolec cannot tell which repositories this task adds")
		case file.Download != nil:
			d.Lists = lists.AppendNew(d.Lists, file)
		default:
			now = d.merge(now, file.Text, repo{Source: like})
		}
	}
	for _, r := range now {
		if !slices.ContainsFunc(d.seen, func(old repo) bool { return old.id == r.id && maps.Equal(old.settings, r.settings) }) {
			d.seen = append(d.seen, r)
		}
	}
}

// firstRepos returns those that a host has before any task.
func (d *dnfReader) firstRepos() (repos []repo) {
	for i, given := range d.offline.Repositories {
		if isWebAddress(given.Text) {
			given.Text = fmt.Sprintf("[given-%d]\nbaseurl=%s", i+1, given.Text)
		}
		repos = d.merge(repos, given.Text, repo{Source: Source{Pos: given.Pos}, isGiven: true})
	}
	if len(d.offline.Repositories) > 0 {
		return repos
	} else if len(d.Archive.Repositories) == 0 {
		noReader{d.Request}.finish()
	}
	return d.merge(nil, strings.Join(d.Archive.Repositories, ""), repo{Source: Source{Pos: d.Wants[0].Pos, IsDefault: true}})
}

// merge follows a file. A section with an address replaces the repository of its name, and one with none changes it.
func (d *dnfReader) merge(repos []repo, text string, like repo) []repo {
	sections, err := parseRepoFile(text)
	if err != nil {
		d.obstruct(diag.Errorf(like.Pos, "cannot read this repository: %v", err).WithHint("write it as in a .repo file"))
	}
	for _, like.repoSection = range sections {
		at := slices.IndexFunc(repos, func(r repo) bool { return r.id == like.id })
		switch address, _ := like.address(); {
		case at < 0 && address == "" && (like.isGiven || isYes(like.settings["enabled"])):
			d.unreadable(like, "rolec does not know the address of the repository "+like.id)
		case at < 0 && address != "":
			repos = append(repos, like)
		case at >= 0 && address == "":
			maps.Copy(repos[at].settings, like.settings)
		case at >= 0 && !repos[at].isGiven:
			repos[at] = like
		}
	}
	return repos
}

// unreadable is an obstacle, unless rolec_repositories stands for what a task adds.
func (d *dnfReader) unreadable(r repo, problem string) {
	if r.isGiven {
		d.obstruct(diag.Errorf(r.Pos, "%s", problem).WithHint("give its whole address"))
	} else if len(d.offline.Repositories) == 0 {
		d.obstruct(diag.Errorf(r.Pos, "%s", problem).WithHint(ListHint))
	}
}

func (d *dnfReader) finish() {
	d.Keys = append(d.Keys, givenKeys(d.offline)...)
	for _, r := range d.seen {
		d.add(r)
	}
	for _, want := range d.Wants {
		if want.At != nil {
			want.At.Unvouched = want.At.Unvouched || d.mayLackKey()
			d.addSource(*want.At)
		}
	}
	for _, name := range matching(d.files.ever, "/etc/pki/rpm-gpg/*") {
		d.listKeys = append(d.listKeys, d.files.ever[name])
	}
	d.addList = func(list *File, text string) {
		for _, r := range d.merge(nil, text, repo{Source: Source{Pos: list.site.Task.Origin.Pos, List: list}}) {
			d.add(r)
		}
	}
}

// solverSettings are those of a repository that decide what dnf takes from it.
var solverSettings = []string{"cost", "exclude", "excludepkgs", "includepkgs", "module_hotfixes", "priority"}

func (d *dnfReader) add(r repo) {
	source := r.Source
	source.Parts, source.Options, source.Disabled = []string{r.id}, map[string]string{}, isNo(r.settings["enabled"])
	if !slices.ContainsFunc(d.Wants, func(want Want) bool { return want.Uses(source) }) {
		return
	} else if source.Disabled {
		source.Parts = append(source.Parts, "enabled=0")
	}
	for _, name := range solverSettings {
		if value := strings.Join(r.list(name), ","); value != "" {
			source.Options[name], source.Parts = value, append(source.Parts, name+"="+value)
		}
	}
	source.URL, source.IsMirrorList = r.address()
	source.URL = d.expand(source.URL)
	if variable := dnfVariable.FindString(artifacts.WithoutCredentials(source.URL)); variable != "" {
		d.unreadable(r, "the address of the repository "+r.id+" has a variable that rolec does not know")
		return
	} else if !isWebAddress(source.URL) {
		d.unreadable(r, "rolec reads repositories only by https:// and http://")
		return
	}
	if parsed, err := url.Parse(source.URL); err == nil && r.settings["username"] != "" {
		parsed.User = url.UserPassword(r.settings["username"], r.settings["password"])
		source.URL = parsed.String()
	}
	source.SignsIndex, source.Unvouched = isYes(r.settings["repo_gpgcheck"]), isNo(r.settings["gpgcheck"])
	for _, key := range lists.Map(r.list("gpgkey"), d.expand) {
		if isWebAddress(key) {
			source.Keys = append(source.Keys, &File{URL: key})
		} else if file := d.files.ever[path.Clean(strings.TrimPrefix(key, "file://"))]; file.IsKnown() {
			source.Keys = append(source.Keys, file)
		} else {
			source.Unvouched = true // The image has it, or a package brings it.
		}
	}
	source.Unvouched = source.Unvouched || len(source.Keys) == 0 && !source.IsDefault && !r.isGiven && d.mayLackKey()
	d.addSource(source)
}

// mayLackKey reports whether the hosts may check a source that names no key with one that rolec has not seen.
func (d *dnfReader) mayLackKey() bool {
	return d.hasUnseenKey || len(d.Keys) == len(d.offline.RepositoryKeys)
}

func (d *dnfReader) addSource(source Source) {
	if !slices.ContainsFunc(d.Sources, func(other Source) bool {
		return other.Origin() == source.Origin() && slices.Equal(other.Parts, source.Parts)
	}) {
		d.Sources = append(d.Sources, source)
	}
}

var dnfVariable = regexp.MustCompile(`\$(\{\w+\}|\w+)`)

// expand fills in the variables that are known.
func (d *dnfReader) expand(text string) string {
	machine := platform.Machines[d.Host.Arch]
	values := map[string]string{"arch": machine, "basearch": machine, "releasever": d.Release(), "releasever_major": d.Release()}
	for _, name := range matching(d.files.ever, "/etc/dnf/vars/*", "/etc/yum/vars/*") {
		values[path.Base(name)], _, _ = strings.Cut(d.files.ever[name].Text, "\n")
	}
	// EPEL's lists take these two only for their statistics.
	text = strings.NewReplacer("&infra=$infra", "", "&content=$contentdir", "").Replace(text)
	return dnfVariable.ReplaceAllStringFunc(text, func(variable string) string { return cmp.Or(values[strings.Trim(variable, "${}")], variable) })
}
