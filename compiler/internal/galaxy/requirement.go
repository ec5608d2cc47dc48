package galaxy

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/shared/artifacts"
)

// Kind is as ansible-galaxy's first argument.
type Kind string

// The kinds of requirement.
const (
	Role       Kind = "role"
	Collection Kind = "collection"
)

// origin is where a requirement comes from.
type origin struct {
	// source is a URL or a path. It is empty for what a Galaxy server has.
	source string
	// method is a role's scm, or a collection's type.
	method string
	// listed is the name that the server knows, and server is set if that is not the usual one.
	listed, server string
	// digest covers a source that is in the repository.
	digest string
}

// wanted is all that decides what gets installed.
type wanted struct {
	kind Kind
	// name is empty for a collection that only its source names.
	name, version string
	origin
}

type requirement struct {
	wanted
	pos diag.Pos
	// home is where relative paths start from.
	home project.Path
	// parent is the one that it is a dependency of, if any.
	parent *requirement
}

// id is what the two sides' requirements are paired by.
func (w wanted) id() string { return string(w.kind) + " " + cmp.Or(w.name, w.source) }

// withoutCredentials keeps what follows a #, which names a folder of a git repository.
func withoutCredentials(source string) string {
	if url, folder, found := strings.Cut(source, "#/"); found {
		return artifacts.PublicName(url, false) + "#/" + folder
	}
	return artifacts.PublicName(source, false)
}

func (w wanted) title() string { return cmp.Or(w.name, withoutCredentials(w.source)) }

// describe returns such as "v2 from https://example.com/web.git".
func (w wanted) describe() string {
	text := cmp.Or(w.version, "any version")
	if from := cmp.Or(w.source, w.server); from != "" {
		text += " from " + withoutCredentials(from)
	} else if w.listed != w.name {
		text += " of " + w.listed
	}
	if w.digest != "" {
		text += " (" + w.digest + ")"
	}
	return text
}

func (w wanted) isGitCollection() bool { return w.kind == Collection && w.method == "git" }

// isRelative reports whether the source is a path that starts from the requirement's home.
func (w wanted) isRelative() bool {
	return w.source != "" && w.method != "git" && w.method != "hg" && !strings.Contains(w.source, "://") && !path.IsAbs(w.source) && w.source[0] != '~'
}

// reader reads the requirements of one side.
type reader struct {
	found    []*requirement
	files    map[project.Path]bool
	problems diag.List
	// home and parent are given to each that is found.
	home   project.Path
	parent *requirement
}

// requirements reads the files that are in their usual places.
func (s *Side) requirements() ([]*requirement, diag.List) {
	r := &reader{files: map[project.Path]bool{}}
	for _, r.home = range []project.Path{s.Root, s.PlaybookDir, s.Root.Top()} {
		for _, folder := range []string{".", "roles", "collections"} {
			for _, name := range []string{"requirements.yml", "requirements.yaml"} {
				if file := r.home.Join(folder).Join(name); file.IsFile() && (file.IsOutside() || !file.IsPrivate()) {
					r.file(file)
				}
			}
		}
	}
	return r.found, r.problems
}

func (r *reader) load(file project.Path) *yaml.Node {
	node, problems := yaml.NewLoader().Load(file)
	if problems.HasErrors() {
		r.problems = append(r.problems, problems...)
		return nil
	}
	return node
}

func (r *reader) file(file project.Path) {
	if r.files[file.Resolved()] {
		return
	}
	r.files[file.Resolved()] = true
	node := r.load(file)
	if node != nil && node.Kind == yaml.Mapping {
		for _, entry := range r.items(node.Get("collections")) {
			r.collection(entry)
		}
		node = node.Get("roles")
	}
	for _, entry := range r.items(node) {
		if include := entry.Get("include"); include != nil {
			r.include(include, file)
		} else {
			r.role(entry)
		}
	}
}

// include finds a file from where ansible-galaxy is run, which may be either folder.
func (r *reader) include(name *yaml.Node, from project.Path) {
	for _, folder := range []project.Path{r.home, from.Dir()} {
		if file := folder.Join(textOf(name)); file.IsFile() && !file.IsPrivate() {
			r.file(file)
			return
		}
	}
	r.problems.Add(diag.Errorf(name.Pos, "the repository does not have this file of requirements").WithHint("commit it, and give its path from the project's folder"))
}

func (r *reader) items(list *yaml.Node) []*yaml.Node {
	if list.IsNull() {
		return nil
	} else if list.Kind != yaml.Sequence {
		r.problems.Add(diag.Errorf(list.Pos, "expected a list of requirements, not %s", list.Describe()).WithHint(`start each with "- "`))
	}
	return list.Items
}

// textOf spells a scalar as ansible-galaxy does, for which the version 1.10 is 1.1.
func textOf(node *yaml.Node) string {
	if node.IsNull() {
		return ""
	} else if number, isFloat := node.Value.(value.Float); isFloat {
		return number.String()
	} else if text, isText := node.Text(); isText {
		return text
	}
	return node.Raw
}

func (r *reader) role(entry *yaml.Node) {
	w := wanted{kind: Role}
	if entry.Kind == yaml.Mapping {
		w.name = cmp.Or(textOf(entry.Get("role")), textOf(entry.Get("name")))
		w.source, w.version, w.method = cmp.Or(textOf(entry.Get("src")), w.name), textOf(entry.Get("version")), textOf(entry.Get("scm"))
	} else {
		parts := append(strings.Split(textOf(entry), ","), "", "")
		w.source, w.version, w.name = strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])
	}
	isArchive := strings.HasSuffix(w.source, ".tar.gz")
	if scm, url, found := strings.Cut(w.source, "+"); found && (scm == "git" || scm == "hg") {
		w.method, w.source = scm, url
	} else if strings.HasPrefix(w.source, "http") && strings.Contains(w.source, "github.com") && !isArchive && entry.Kind == yaml.Mapping {
		w.method = "git"
	}
	if w.name == "" {
		w.name = strings.TrimSuffix(strings.TrimSuffix(path.Base(w.source), ".git"), ".tar.gz")
	}
	isListed := w.method == "" && !isArchive && !strings.ContainsAny(w.source, "/:")
	switch {
	case r.parent != nil && w.method == "" && w.source == w.name && (!isListed || strings.Count(w.source, ".") != 1):
		// A dependency on a role of the project or of a collection is not installed.
	case w.source == "":
		r.problems.Add(diag.Errorf(entry.Pos, "this entry names no role").WithHint("give it a name or a src"))
	case !filepath.IsLocal(w.name) || path.Clean(w.name) != w.name || w.name == ".":
		r.problems.Add(diag.Errorf(entry.Pos, "this role would be installed outside the folder of roles").WithHint("give it a plain name"))
	default:
		if isListed {
			w.listed, w.source = w.source, ""
		}
		r.add(w, entry.Pos)
	}
}

var (
	collectionName = regexp.MustCompile(`^\w+\.\w+$`)
	archiveName    = regexp.MustCompile(`(?:^|/)(\w+)-(\w+)-(\d+\.\d+\.\d+[^/]*)\.tar\.gz$`)
)

func (r *reader) collection(entry *yaml.Node) {
	w := wanted{kind: Collection, name: textOf(entry)}
	if entry.Kind == yaml.Mapping {
		w.name, w.version = textOf(entry.Get("name")), textOf(entry.Get("version"))
		w.source, w.method = textOf(entry.Get("source")), textOf(entry.Get("type"))
	} else if name, version, _ := strings.Cut(w.name, ":"); collectionName.MatchString(name) {
		w.name, w.version = name, version
	}
	if w.name != "" && !collectionName.MatchString(w.name) {
		w.name, w.source = "", w.name
	}
	switch {
	case w.name == "" && w.source == "":
		r.problems.Add(diag.Errorf(entry.Pos, "this entry names no collection").WithHint("give it a name"))
		return
	case w.method == "git" || strings.HasPrefix(w.source, "git+") || strings.HasPrefix(w.source, "git@"):
		url, version, _ := strings.Cut(strings.TrimPrefix(w.source, "git+"), ",")
		w.method, w.source, w.version = "git", url, cmp.Or(version, w.version)
	case w.name != "" && (w.method == "" || w.method == "galaxy"):
		w.method, w.listed, w.server, w.source = "", w.name, w.source, ""
	default:
		if parts := archiveName.FindStringSubmatch(w.source); parts != nil {
			w.name, w.version = parts[1]+"."+parts[2], parts[3]
		}
	}
	r.add(w, entry.Pos)
}

func (r *reader) add(w wanted, pos diag.Pos) {
	if w.kind == Collection && !w.isGitCollection() {
		w.version = plainRange(w.version)
	}
	if w.isRelative() {
		w.digest = digestOf(r.home.Join(w.source))
	}
	r.found = append(r.found, &requirement{wanted: w, pos: pos, home: r.home, parent: r.parent})
}
