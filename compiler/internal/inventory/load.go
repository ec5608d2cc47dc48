package inventory

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/saved"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/regex"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Load reads the sources in order. Each is a file, a folder, or a list of hosts
// with a comma in it. The Inventory can be used even if there are errors.
func Load(root project.Path, sources []string, loader *yaml.Loader, settings *config.Config, prepared Prepared) (*Inventory, diag.List) {
	b := newBuilder(loader, settings)
	b.root, b.prepared = root, prepared
	for _, source := range sources {
		switch at := root.Join(source); {
		case at.IsDir():
			b.dirs = append(b.dirs, at)
			b.readFolder(at)
		case at.IsFile(), at.IsOutside():
			b.dirs = append(b.dirs, at.Dir())
			b.readFile(at)
		case strings.Contains(source, ","):
			b.openFacts(saved.OfLists(root), false)
			b.readList(source)
		default:
			b.report(diag.Errorf(diag.Pos{}, "the inventory %s does not exist", at).
				WithHint("name a file or a folder; a list of hosts needs a comma, as in -i %s,", source))
		}
	}
	b.finish()
	return b.Inventory, b.problems
}

func (b *builder) readFolder(dir project.Path) {
	files, err := yaml.FilesUnder(dir, func(entry project.Path) bool { return !b.ignores(entry.Base()) })
	b.problems.Add(err)
	for _, file := range files {
		b.readFile(file)
	}
}

// ignores reports whether Ansible passes over a name in a folder of sources.
func (b *builder) ignores(name string) bool {
	matches := func(pattern *regex.Regexp) bool {
		match, err := pattern.Search(name)
		b.problems.Add(err)
		return match != nil
	}
	return name == "group_vars" || name == "host_vars" || name == "vars_plugins" || slices.ContainsFunc(b.settings.IgnoredPatterns, matches) ||
		slices.ContainsFunc(b.settings.IgnoredEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func (b *builder) readList(list string) {
	b.origin, b.before = nil, append(b.before, earlier{EarlierSource: answers.EarlierSource{Name: list}, text: list})
	source := &diag.Source{Name: "<inventory>", Text: list}
	pos := source.PosAt(0)
	if !slices.Contains(b.settings.Formats.Plugins(), "advanced_host_list") {
		b.checkFormat("host_list", pos)
	} else if strings.Contains(list, "[") {
		b.report(diag.Errorf(pos, "rolec does not expand ranges in a list of hosts, as the plugin advanced_host_list would").Because(diag.Unsupported).WithHint("put them in a file"))
	}
	for entry := range strings.SplitSeq(list, ",") {
		if name := strings.TrimSpace(entry); name != "" {
			port := ""
			if host, number, ok := parseAddress(name); ok && !strings.Contains(host, "[") {
				name, port = host, number
			}
			b.addHost(name, port, b.ungrouped, pos)
		}
		pos.Column += len([]rune(entry)) + 1
	}
}

var (
	firstEntry = regexp.MustCompile(`(?m)^[ \t]*([^\s#].*)`)
	yamlStart  = regexp.MustCompile(`^(---|%YAML|\{|[^\s\[=;]+:(\s|$))`)
)

func (b *builder) readFile(file project.Path) {
	if saved.Is(file) {
		return // It is read with its source.
	}
	b.openFacts(saved.Beside(file), true)
	source, err := file.Read()
	if err != nil {
		b.problems.Add(err)
		return
	}
	b.origin = yaml.Vars{"inventory_file": literalText(file.Abs(), wholeFile(file)), "inventory_dir": literalText(file.Dir().Abs(), wholeFile(file))}
	if file.IsProgram() {
		b.readScript(file, source)
		return
	}
	source, problem := yaml.Tidy(source)
	if problem != nil {
		b.report(problem)
		return
	}
	format := b.formatOf(file, source)
	var root *yaml.Node
	if format == "yaml" {
		var problems diag.List
		root, problems = b.loader.Load(file)
		b.report(problems...)
	}
	enabled := b.settings.Formats.Plugins()
	switch _, namesPlugin := root.Get("plugin").Text(); {
	case namesPlugin:
		b.readPlugin(file, source, root)
		return
	case !slices.Contains(enabled, format) && slices.ContainsFunc(enabled, readsOwnFormat):
		b.readPlugin(file, source, nil)
		return
	case format == "toml":
		if b.checkFormat(format, wholeFile(file)) {
			b.readPlugin(file, source, nil)
		}
		return
	case format == "ini":
		b.checkFormat(format, wholeFile(file))
		sofar := len(b.problems)
		b.readINI(source)
		if b.problems[sofar:].HasErrors() && strings.HasPrefix(source.Text, "#!") {
			b.problems = append(b.problems[:sofar], diag.Errorf(wholeFile(file), "this inventory is a script, and is not executable").WithHint("chmod +x it"))
		}
	default:
		b.checkFormat(format, wholeFile(file))
		b.readYAML(root)
	}
	b.before = append(b.before, earlier{EarlierSource: answers.EarlierSource{Name: file.Abs()}, file: file, text: source.Text})
}

// formatOf names the plugin of ansible-core that would read a file.
func (b *builder) formatOf(file project.Path, source *diag.Source) string {
	first := ""
	if match := firstEntry.FindStringSubmatch(source.Text); match != nil {
		first = match[1]
	}
	switch extension := path.Ext(file.Base()); {
	case extension == ".toml":
		return "toml"
	case extension != "" && !slices.Contains(b.settings.SourceExtensions, extension), strings.IndexAny(first, "[;") == 0, extension == "" && !yamlStart.MatchString(first):
		return "ini"
	}
	return "yaml"
}

// readsOwnFormat reports whether a plugin is none of ansible-core's, and so may read any file.
func readsOwnFormat(plugin string) bool {
	return !slices.Contains(strings.Fields("host_list advanced_host_list script auto yaml ini toml constructed generator"), plugin)
}

// checkFormat reports whether Ansible is set to read a source, and an error if not.
func (b *builder) checkFormat(plugin string, source diag.Pos) bool {
	formats := b.settings.Formats
	isEnabled := slices.Contains(formats.Plugins(), plugin)
	if !isEnabled {
		b.report(diag.Errorf(source, "this inventory needs the plugin %s, which is not enabled", plugin).
			WithNote(formats.Pos, "the plugins are listed here").WithHint("add it to enable_plugins"))
	}
	return isEnabled
}

// literalText returns a node for text that is not a template.
func literalText(text string, pos diag.Pos) *yaml.Node {
	node := yaml.FromText(text, pos)
	node.Unsafe = true
	return node
}
