package finder

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// source is a collection that is on this machine. That of builtin is ansible-core.
type source struct {
	name, version string
	dir           project.Path
	// isOwn says that it is written in the project, and not installed.
	isOwn    bool
	warnings diag.List
	// runtime reads its redirects and action groups, and gives nil if there are none.
	runtime  func() (*yaml.Node, *diag.Diagnostic)
	licences func() []ir.ModuleFile
}

const coreName = "ansible-core"

// source returns nil for a collection that is not installed.
func (f *Finder) source(name string) *source {
	return f.sources.Get(name, func() *source {
		c, runtime := &source{name: name}, "meta/runtime.yml"
		if name == builtin {
			core, _ := f.Ansible()
			if core == nil {
				return nil
			}
			c.dir, c.version, runtime = core.Package, core.Version, "config/ansible_builtin_runtime.yml"
		} else {
			var found bool
			if c.dir, found, c.warnings = f.Collection(name); !found {
				return nil
			}
			manifest := c.dir.Join("MANIFEST.json")
			c.version, c.isOwn = versionIn(manifest), !manifest.IsFile() && c.dir.IsInProject()
		}
		c.runtime = sync.OnceValues(func() (*yaml.Node, *diag.Diagnostic) { return f.readRuntime(c.dir.Join(runtime)) })
		c.licences = sync.OnceValue(c.readLicences)
		return c
	})
}

func versionIn(manifest project.Path) string {
	var fields struct {
		Info struct{ Version string } `json:"collection_info"`
	}
	if text, err := manifest.Read(); err == nil {
		_ = json.Unmarshal([]byte(text.Text), &fields) // The version only serves messages.
	}
	return fields.Info.Version
}

// readRuntime drops the file's warnings, which are for the collection's authors.
func (f *Finder) readRuntime(file project.Path) (*yaml.Node, *diag.Diagnostic) {
	if !file.IsFile() {
		return nil, nil
	}
	node, problems := f.YAML.Load(file)
	if at := slices.IndexFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error }); at >= 0 {
		return nil, diag.Errorf(diag.Pos{}, "cannot read %s: %s", file, problems[at].Message).WithNote(problems[at].Pos, "here").WithHint("mend it, or install it again")
	}
	return node, nil
}

func titleOf(collection string) string {
	if collection == builtin {
		return coreName
	}
	return collection
}

// release is such as "community.general 12.4.0".
func (c *source) release() string { return strings.TrimSpace(titleOf(c.name) + " " + c.version) }

// folderOf returns where a plugin of some kind would lie, and its name there.
func (c *source) folderOf(kind, short string) (project.Path, string) {
	if c.name != builtin || kind == "action" {
		kind = "plugins/" + kind
	}
	parts := strings.Split(short, ".")
	return c.dir.Join(kind + "/" + strings.Join(parts[:len(parts)-1], "/")), parts[len(parts)-1]
}

var licenceName = regexp.MustCompile(`(?i)^(copying|copyright|notice|licen[cs]es?)([.-].*)?$|-licen[cs]e\.txt$`)

// readLicences gives them the same paths however they were installed, and each text once.
func (c *source) readLicences() (all []ir.ModuleFile) {
	var files []project.Path
	for _, file := range c.licenceFolders() {
		files = append(files, licencesIn(file)...)
	}
	if c.name == builtin && len(files) == 0 { // Debian and Fedora keep them apart.
		share := c.dir.Join("../../../../share")
		files = append(share.Glob("licenses/ansible-core/*"), share.Glob("doc/ansible-core/copyright")...)
		files = append(files, share.Glob("common-licenses/GPL-3")...)
	}
	slices.SortStableFunc(files, func(a, b project.Path) int { return cmp.Compare(a.Base(), b.Base()) })
	for _, file := range files {
		text, err := file.Read()
		name := "licenses/" + titleOf(c.name) + "/" + file.Base()
		if err == nil && !slices.ContainsFunc(all, func(have ir.ModuleFile) bool { return have.Path == name || string(have.Content) == text.Text }) {
			all = append(all, ir.ModuleFile{Path: name, Content: []byte(text.Text)})
		}
	}
	return all
}

func (c *source) licenceFolders() []project.Path {
	if c.name != builtin {
		return []project.Path{c.dir}
	} else if checkout := c.dir.Join("../.."); c.dir.Dir().Base() == "lib" && checkout.Join("COPYING").IsFile() {
		return []project.Path{checkout}
	}
	return c.dir.Dir().Glob("ansible_core-" + c.version + "*-info")
}

// licencesIn lists the files of a folder that are named as licences are, and all in the folders that are.
func licencesIn(dir project.Path) (files []project.Path) {
	for _, entry := range dir.Glob("*") {
		if licenceName.MatchString(entry.Base()) {
			files = slices.Concat(files, []project.Path{entry}, entry.Glob("*"), entry.Glob("*/*"))
		}
	}
	return slices.DeleteFunc(files, func(file project.Path) bool { return !isAtHand(file) })
}
