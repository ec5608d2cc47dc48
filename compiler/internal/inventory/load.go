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
)

// Load reads the sources in order. Each is a file, a folder, or a list of hosts
// with a comma in it. The Inventory can be used even if there are errors.
func Load(root project.Path, sources []string, loader *yaml.Loader, settings *config.Config) (*Inventory, diag.List) {
	b := newBuilder(loader, settings)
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
	b.origin = nil
	source := &diag.Source{Name: "<inventory>", Text: list}
	pos := source.PosAt(0)
	if !slices.Contains(b.settings.Formats.Plugins(), "advanced_host_list") {
		b.checkFormat("host_list", pos)
	} else if strings.Contains(list, "[") {
		b.report(diag.Errorf(pos, "rolec does not expand ranges in a list of hosts, as the plugin advanced_host_list would").WithHint("put them in a file"))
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

const staticHint = "save its answer with `ansible-inventory -i SOURCE --list --yaml --export`, and name that file"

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
	// An executable bit alone means little: some file systems set it on everything.
	if file.Mode()&0o111 != 0 && (strings.HasPrefix(source.Text, "#!") || strings.HasPrefix(source.Text, "\x7fELF")) {
		b.report(diag.Errorf(wholeFile(file), "this inventory is a program, and compiling runs no programs").WithHint(staticHint))
		return
	}
	source, problem := yaml.Tidy(source)
	if problem != nil {
		b.report(problem)
		return
	}
	b.origin = yaml.Vars{"inventory_file": literalText(file.Abs(), wholeFile(file)), "inventory_dir": literalText(file.Dir().Abs(), wholeFile(file))}
	first := ""
	if match := firstEntry.FindStringSubmatch(source.Text); match != nil {
		first = match[1]
	}
	switch extension := path.Ext(file.Base()); {
	case extension == ".toml":
		b.report(diag.Errorf(wholeFile(file), "rolec reads INI and YAML inventories, not TOML").WithHint(staticHint))
	case extension != "" && !slices.Contains(b.settings.SourceExtensions, extension), strings.IndexAny(first, "[;") == 0, extension == "" && !yamlStart.MatchString(first):
		b.checkFormat("ini", wholeFile(file))
		b.readINI(source)
	default:
		root, problems := b.loader.Load(file)
		b.report(problems...)
		if root.Get("plugin") == nil {
			b.checkFormat("yaml", wholeFile(file))
		}
		b.readYAML(root)
	}
}

// checkFormat reports a source that Ansible is set not to read.
func (b *builder) checkFormat(plugin string, source diag.Pos) {
	if formats := b.settings.Formats; !slices.Contains(formats.Plugins(), plugin) {
		b.report(diag.Errorf(source, "this inventory needs the plugin %s, which is not enabled", plugin).
			WithNote(formats.Pos, "the plugins are listed here").WithHint("add it to enable_plugins"))
	}
}

// literalText returns a node for text that is not a template.
func literalText(text string, pos diag.Pos) *yaml.Node {
	node := yaml.FromText(text, pos)
	node.Unsafe = true
	return node
}
