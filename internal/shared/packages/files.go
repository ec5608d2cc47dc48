package packages

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// File is content that a resolver needs: Text, a Download, or the file Local on the machine that runs rolec.
type File struct {
	Text     string
	Download *artifacts.Download
	Local    string
	// URL is that of a key which only dnf would download.
	URL string
	// Optional says that there may be nothing at Local.
	Optional bool

	// site is the last step to write it on the host, and unknown says that only the node knows the result.
	site    *wiring.Site
	unknown bool
	// partial says that it holds only what was added to a file that the image may have.
	partial bool
}

// IsKnown reports whether there is a file, and its content can be had.
func (f *File) IsKnown() bool { return f != nil && !f.unknown }

// String names the content in a way that may be stored.
func (f *File) String() string {
	if f.Download != nil {
		return f.Download.Name
	}
	return fmt.Sprintf("sha256:%.8x", sha256.Sum256([]byte(f.Text)))
}

// hostFiles follows what a program's steps write, as far as that is known ahead. A step that may be skipped counts if it adds something.
type hostFiles struct {
	now map[string]*File
	// ever has the last content of each path, even if it was removed later.
	ever map[string]*File
	// paths has a stand-in for each path that only the node knows.
	paths     map[*ir.Var]string
	downloads map[*wiring.Site]*artifacts.Download
	// redacted says that the program has placeholders for its secrets.
	redacted bool
}

func newHostFiles(needs *artifacts.Needs) *hostFiles {
	h := &hostFiles{now: map[string]*File{}, ever: map[string]*File{}, paths: map[*ir.Var]string{}, downloads: map[*wiring.Site]*artifacts.Download{}}
	h.redacted = needs.Program.Redacted
	for _, d := range needs.Downloads {
		if !d.IsSums {
			h.downloads[d.Site] = d
		}
	}
	return h
}

// text returns a text that is known but for the paths of earlier steps' files.
func (h *hostFiles) text(e ir.Expr) (text string, known bool) {
	if e == nil {
		return "", false
	}
	for _, piece := range ir.Pieces(e) {
		part, known := ir.Known(piece)
		if variable, ok := piece.(*ir.Var); ok {
			part, known = h.paths[variable]
		}
		if !known && !h.redacted {
			return "", false
		} else if !known {
			part = secretWord
		}
		text += part
	}
	if h.redacted {
		text = secretPlaceholder.ReplaceAllString(text, secretWord)
	}
	return text, true
}

// A secret is one word, so that a line keeps its shape, and a password in a URL is dropped as the real one is.
const secretWord = "(secret)"

var secretPlaceholder = regexp.MustCompile(`<secret [^>]*>`)

// named returns the file that a step downloads, or that it reads at a path.
func (h *hostFiles) named(site *wiring.Site, place ir.Expr) *File {
	if d := h.downloads[site]; d != nil {
		return &File{Download: d, site: site}
	}
	name, _ := h.text(place)
	if file := h.now[path.Clean(strings.TrimPrefix(name, "file://"))]; file != nil {
		copied := *file
		copied.site = site
		return &copied
	}
	return &File{site: site, unknown: true}
}

// withRPM completes a want that names a file of the host's. If no task has put that there, no repository has it either.
func (h *hostFiles) withRPM(want Want) Want {
	if file := h.named(nil, ir.Text(want.Spec)); strings.HasSuffix(want.Spec, ".rpm") && file.IsKnown() {
		want.Path, want.File, want.Spec = want.Spec, file, file.String()
	}
	return want
}

// given returns the file with a step's content, or else the one that named does.
func (h *hostFiles) given(site *wiring.Site, content, place ir.Expr) *File {
	if content == nil {
		return h.named(site, place)
	}
	text, known := h.text(content)
	return &File{Text: text, site: site, unknown: !known}
}

func (h *hostFiles) follow(site *wiring.Site) {
	switch step := site.Step.(type) {
	case *ir.File:
		if !step.KeepExisting || h.now[site.Path] == nil {
			h.write(destination(site, step.Path, step.Name), h.given(site, step.Content, step.From), step.Written)
		}
	case *ir.Fetch:
		url, _ := ir.Known(step.URL)
		h.write(destination(site, step.Path, ir.Text(artifacts.FileName(url))), h.named(site, step.URL), step.Written)
	case *ir.Download:
		h.write("", h.named(site, nil), step.File)
	case *ir.KeyFile:
		h.write("", h.named(site, step.URL), step.Written)
	case *ir.Set:
		if h.redacted { // The real program has the text itself.
			h.paths[step.Var], _ = h.text(step.Value)
		}
	case *ir.Edit:
		h.edit(site, step.Change)
	case *ir.Remove:
		if tree, known := ir.Known(step.Path); known && !site.May() {
			maps.DeleteFunc(h.now, func(name string, _ *File) bool { return filetree.Holds(path.Clean(tree), name) })
		}
	}
}

// destination also knows the folders that the package managers come with.
func destination(site *wiring.Site, dest, name ir.Expr) string {
	folder, _ := ir.Known(dest)
	base, _ := ir.Known(name)
	if site.Path == folder && (strings.HasSuffix(folder, ".d") || strings.HasSuffix(folder, "/keyrings") || folder == "/etc/apt" || folder == "/etc/pki/rpm-gpg") {
		return path.Join(folder, base)
	}
	return site.Path
}

func (h *hostFiles) write(name string, file *File, written *ir.Var) {
	if name == "" {
		name = fmt.Sprintf("/(file-%d)", len(h.ever))
	}
	if old := h.now[name]; old != nil && file.site.May() && old.site.May() && (old.Text != file.Text || old.String() != file.String()) {
		file.unknown = true // The node chooses between them.
	}
	if h.now[name], h.ever[name] = file, file; written != nil {
		h.paths[written] = name
	}
}

// edit follows the changes that add or drop whole lines.
func (h *hostFiles) edit(site *wiring.Site, change ir.Change) {
	switch change := change.(type) {
	case *ir.Line:
		if text, known := h.text(change.Text); change.Absent {
			h.dropLines(site, site.Path, func(line string) bool { return known && line == text })
		} else {
			h.addLines(site, site.Path, text, known && !change.Expand)
		}
	case *ir.Block:
		text, known := h.text(change.Text)
		h.addLines(site, site.Path, "\n"+text+"\n", known)
	case *ir.IniSection:
		if change.Lines != nil {
			h.addSection(site, change.Name, change.Lines)
		} else if !site.May() {
			h.addSection(site, change.Name, ir.Text("enabled=0"))
		}
	case *ir.IniOption:
		if values, _ := change.Values.(ir.Items); len(values) == 1 && !change.Absent && change.Option != nil {
			h.addSection(site, change.Section, ir.Concat(change.Option, ir.Text("="), values[0]))
		} else {
			h.addSection(site, change.Section, nil)
		}
	default:
		h.addLines(site, site.Path, "", false)
	}
}

// addSection adds one to a file of dnf's, whose reader lets it overrule those before it.
func (h *hostFiles) addSection(site *wiring.Site, section, lines ir.Expr) {
	name, isNamed := h.text(section)
	text, known := h.text(lines)
	heading, old := "["+name+"]\n", h.now[site.Path]
	nodeChooses := site.May() && old != nil && old.site.May() && strings.Contains(old.Text, heading) && strings.Contains(text, "\n") && !strings.Contains(old.Text, heading+text)
	h.addLines(site, site.Path, heading+text, isNamed && known && !nodeChooses && path.Ext(site.Path) == ".repo")
}

func (h *hostFiles) addLines(site *wiring.Site, name, text string, known bool) {
	file := File{partial: true}
	if old := h.now[name]; old != nil {
		file = *old
	}
	if file.Text != "" && !strings.HasSuffix(file.Text, "\n") {
		file.Text += "\n"
	}
	file.Text, file.site, file.unknown = file.Text+text+"\n", site, file.unknown || !known || file.Download != nil
	h.now[name], h.ever[name] = &file, &file
}

func (h *hostFiles) dropLines(site *wiring.Site, name string, drops func(line string) bool) {
	if old := h.now[name]; old != nil && !site.May() {
		file := *old
		file.Text = strings.Join(slices.DeleteFunc(strings.Split(file.Text, "\n"), drops), "\n")
		h.now[name] = &file
	}
}

// matching returns, in order, the paths that fit any of some patterns.
func matching(files map[string]*File, patterns ...string) (names []string) {
	for name := range files {
		if slices.ContainsFunc(patterns, func(pattern string) bool { fits, _ := path.Match(pattern, name); return fits }) {
			names = append(names, name)
		}
	}
	return lists.Distinct(names)
}

// mayBeKeys returns the files whose names suggest an OpenPGP key.
func (h *hostFiles) mayBeKeys() (files []*File) {
	suggests := func(name string) bool {
		return slices.Contains([]string{".asc", ".gpg", ".key", ".pgp", ".pub"}, path.Ext(name)) || path.Base(name) == "gpg" || strings.Contains(name, "/keyrings/")
	}
	for _, name := range slices.Sorted(maps.Keys(h.ever)) {
		if file := h.ever[name]; file.IsKnown() && (suggests(name) || file.Download != nil && suggests(file.Download.Name)) {
			files = append(files, file)
		}
	}
	return files
}
