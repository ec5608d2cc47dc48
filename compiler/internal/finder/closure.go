package finder

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/pysource"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const (
	coreUtils       = "ansible.module_utils"
	collectionsRoot = "ansible_collections"
	initFile        = "__init__.py"
)

// alwaysSent are imported by name, or by what starts a module. Only the first is in every version of Ansible.
var alwaysSent = []string{"basic", "_internal._ansiballz._loader", "_internal._json._profiles._module_legacy_c2m", "_internal._json._profiles._module_legacy_m2c"}

// closure is a module and the module_utils that it imports. All other imports are the node's to supply.
type closure struct {
	*Search
	// members are by their paths, and pending have imports that are yet to be followed.
	members map[string]*member
	pending []*member
	// borrowed lists what the project's own files import from elsewhere.
	borrowed []string
	absent   string
}

type member struct {
	path string
	*script
	// file is zero for a redirect's stand-in, and from is nil outside collections.
	file project.Path
	from *source
	// isOwn says that it is the project's, and so is all that leads to it.
	isOwn bool
}

func (m *member) isInProject() bool {
	if m.from != nil {
		return m.from.isOwn
	}
	return m.file.IsInProject() && !m.file.IsPrivate()
}

func (c *closure) gather(entry *member) *diag.Diagnostic {
	entry.isOwn = entry.isInProject()
	if c.members[entry.path] = entry; !entry.isImported() {
		return nil
	}
	for i, name := range alwaysSent {
		if problem := c.follow(entry, pysource.Import{Module: coreUtils + "." + name, Nested: i > 0}); problem != nil {
			return problem
		}
	}
	c.borrowed = nil
	for c.pending = append(c.pending, entry); len(c.pending) > 0; {
		// The project's own come first, so that they are the same whatever else is installed.
		at := max(0, slices.IndexFunc(c.pending, func(m *member) bool { return m.isOwn }))
		next := c.pending[at]
		c.pending = slices.Delete(c.pending, at, at+1)
		for _, imported := range next.imports {
			if problem := c.follow(next, imported); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// follow adds what an import names, and the packages around that.
func (c *closure) follow(importer *member, imported pysource.Import) *diag.Diagnostic {
	name := absolute(importer.path, imported)
	names := []string{name}
	if imported.Name != "" && imported.Name != "*" { // It is a module, or else a name in one.
		names = []string{name + "." + imported.Name, name}
	}
	collection, _, isUtility := splitUtility(names[0])
	if !isUtility {
		return nil
	} else if strings.HasPrefix(name, coreUtils+".six.") { // It makes its submodules as it runs.
		names = []string{coreUtils + ".six"}
	}
	found, problem := c.firstOf(names, importer)
	if importer.isOwn && (found == nil || !found.isInProject()) {
		c.borrowed = append(c.borrowed, name)
	}
	switch {
	case problem != nil && !imported.Nested:
		return problem
	case found != nil:
		c.add(found, importer)
	case c.source(collection) == nil && (!imported.Nested || collection == builtin):
		c.absent = cmp.Or(c.absent, collection)
	case !imported.Nested && !c.isBarePackage(name, imported):
		return diag.Errorf(diag.Pos{}, "%s imports %s, which was not found", cmp.Or(importer.fileName(), importer.path), name).
			WithHint("check the name; the project's own belong in a folder module_utils, beside library")
	}
	return nil
}

func (m *member) fileName() string {
	if m.file == (project.Path{}) {
		return ""
	}
	return m.file.String()
}

// isBarePackage reports whether an import asks only for module_utils itself, which is always there.
func (c *closure) isBarePackage(name string, imported pysource.Import) bool {
	_, rest, _ := splitUtility(name)
	return rest == "" && (imported.Name == "" || imported.Name == "*")
}

// absolute returns the dotted name of the module that an import in that file starts from.
func absolute(file string, imported pysource.Import) string {
	if imported.Level == 0 {
		return imported.Module
	}
	parts := strings.Split(file, "/")
	return strings.Trim(strings.Join(parts[:max(0, len(parts)-imported.Level)], ".")+"."+imported.Module, ".")
}

// splitUtility returns the collection of a dotted name, and what follows its module_utils.
func splitUtility(name string) (collection, rest string, isUtility bool) {
	parts := strings.Split(name, ".")
	if len(parts) >= 2 && parts[0] == "ansible" && parts[1] == utilsFolder {
		return builtin, strings.Join(parts[2:], "."), true
	} else if len(parts) >= 5 && parts[0] == collectionsRoot && parts[3] == "plugins" && parts[4] == utilsFolder {
		return parts[1] + "." + parts[2], strings.Join(parts[5:], "."), true
	}
	return "", "", false
}

func (c *closure) add(found, importer *member) {
	if c.members[found.path] != nil {
		return
	}
	found.isOwn = importer.isOwn && found.isInProject()
	c.members[found.path], c.pending = found, append(c.pending, found)
	for dir := path.Dir(found.path); dir != "."; dir = path.Dir(dir) {
		if around, _ := c.locate(strings.ReplaceAll(dir, "/", "."), found); around != nil && around.path == path.Join(dir, initFile) {
			c.add(around, found)
		}
	}
}

func (c *closure) firstOf(names []string, importer *member) (*member, *diag.Diagnostic) {
	for _, name := range names {
		if found, problem := c.locate(name, importer); found != nil || problem != nil {
			return found, problem
		}
	}
	return nil, nil
}

// locate finds one of the module_utils. A collection's redirects come before its files, and those of ansible-core after.
func (c *closure) locate(name string, importer *member) (*member, *diag.Diagnostic) {
	collection, rest, _ := splitUtility(name)
	if rest == "" {
		return nil, nil
	}
	from := c.source(collection)
	look := func(dir project.Path) []project.Path {
		for _, file := range []project.Path{dir.Join(slashed(rest)).Join(initFile), dir.Join(slashed(rest) + ".py")} {
			if isAtHand(file) {
				return []project.Path{file}
			}
		}
		return nil
	}
	if collection == builtin {
		if file, problem := firstIn(c.folders(utilsFolder, c.Config.ModuleUtilsPath), look); problem != nil {
			return nil, problem
		} else if file != (project.Path{}) {
			return c.open(name, file, nil)
		}
	}
	if from == nil {
		return nil, nil
	}
	dir, _ := from.folderOf(utilsFolder, "")
	files := look(dir)
	if collection != builtin || len(files) == 0 && importer.from != from {
		if target, problem := from.redirect(rest, utilsFolder); target != "" || problem != nil {
			return standIn(name, target, from), problem
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	return c.open(name, files[0], from)
}

func (c *closure) open(name string, file project.Path, from *source) (*member, *diag.Diagnostic) {
	text, err := c.read(file)
	if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "%v", err).WithHint("a module imports it as %s", name)
	}
	found := &member{path: slashed(name) + ".py", script: text, file: file, from: from}
	if file.Base() == initFile {
		found.path = path.Join(slashed(name), initFile)
	}
	return found, nil
}

// standIn returns a package that becomes the target of a redirect when it is imported, or nil for no target.
func standIn(name, target string, from *source) *member {
	if target == "" {
		return nil
	} else if full := redirected(target); full.collection == builtin {
		target = coreUtils + "." + full.short
	} else if _, _, isDotted := splitUtility(target); !isDotted {
		target = collectionsRoot + "." + full.collection + ".plugins." + utilsFolder + "." + full.short
	}
	text := fmt.Sprintf("import importlib\nimport sys\n\nsys.modules[__name__] = importlib.import_module(%q)\n", target)
	return &member{path: path.Join(slashed(name), initFile), from: from, script: &script{content: []byte(text), imports: []pysource.Import{{Module: target}}}}
}

// describe fills in the files of a module, and all that follows from them.
func (c *closure) describe(code *packed) {
	own, pinned := map[string][]byte{}, map[string][]byte{}
	var releases, pinnedNoLog []string
	for _, m := range c.members {
		part, setsFacts, noLog := pinned, &code.pin.SetsFacts, &pinnedNoLog
		if m.isOwn {
			part, setsFacts, noLog = own, &code.ownSetsFacts, &code.ownNoLog
		} else if m.from != nil {
			releases = append(releases, m.from.release())
		}
		part[m.path], *noLog = m.content, append(*noLog, m.noLog...)
		// Those of ansible-core mention facts only to check them.
		*setsFacts = *setsFacts || m.setsFacts && (m.from == nil || m.from.name != builtin || m.path == code.pin.Entry)
		if m.from != nil {
			for _, licence := range m.from.licences() {
				part[licence.Path] = licence.Content
			}
		}
	}
	code.pin.NoLog, code.ownNoLog = lists.Distinct(pinnedNoLog), lists.Distinct(code.ownNoLog)
	if code.ownDigest = digestOf(filesOf(own)); code.ownDigest != "" {
		code.pin.Own, code.pin.Imports = true, lists.Distinct(c.borrowed)
	}
	if code.absent = c.absent; c.absent != "" {
		return
	}
	code.pin.Digest, code.pin.From = digestOf(filesOf(pinned)), strings.Join(lists.Distinct(releases), ", ")
	maps.Copy(pinned, own)
	if basic := c.members[slashed(coreUtils)+"/basic.py"]; basic != nil {
		if match := minimumPython.FindSubmatch(basic.content); match != nil {
			code.pin.Python = fmt.Sprintf("%s.%s", match[1], match[2])
		}
		c.addPackages(pinned)
	}
	code.files = filesOf(pinned)
	sortFiles(code.files)
}

// addPackages makes a package of each folder that is none yet.
func (c *closure) addPackages(files map[string][]byte) {
	if core := c.source(builtin); core != nil {
		files["ansible/"+initFile] = fmt.Appendf(nil, "__version__ = %q\n", core.version)
	}
	for file := range c.members {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if name := path.Join(dir, initFile); files[name] == nil {
				files[name] = []byte{}
			}
		}
	}
}

func filesOf(contents map[string][]byte) (files []ir.ModuleFile) {
	for name, content := range contents {
		files = append(files, ir.ModuleFile{Path: name, Content: content})
	}
	return files
}
