package shell

import (
	"path"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// File is the content that a task has for a path.
type File struct {
	Path, Content string
}

// WithPreload is [Boot] for a script that lacks the contents that it returns.
// It finds each in the state folder, at "preload" followed by its path. Nothing
// is preloaded for a program that awaits secrets, as one delivery serves all formats.
func (s *BootScripts) WithPreload() (script []byte, files []File, err error) {
	if s.program.AwaitsSecrets() {
		script, err = s.Whole()
		return script, nil, err
	}
	preloaded, err := s.preloaded()
	return preloaded.script, preloaded.preload.files, err
}

// preload is a tree of files.
type preload struct {
	files    []File
	contents map[string]string
	folders  map[string]bool
}

func newPreload() *preload {
	return &preload{contents: map[string]string{}, folders: map[string]bool{"/": true}}
}

// add reports whether the tree has the file, or had room for it.
func (p *preload) add(file File) bool {
	if content, taken := p.contents[file.Path]; taken || p.folders[file.Path] {
		return taken && content == file.Content
	}
	var parents []string
	for parent := path.Dir(file.Path); !p.folders[parent]; parent = path.Dir(parent) {
		if _, taken := p.contents[parent]; taken {
			return false
		}
		parents = append(parents, parent)
	}
	for _, parent := range parents {
		p.folders[parent] = true
	}
	p.files, p.contents[file.Path] = append(p.files, file), file.Content
	return true
}

// fileContent returns the option that gives "write_file" its content. That of a
// private task stays in the script, so that no other entry of a config must be guarded.
func (e *emitter) fileContent(f *ir.File) word {
	if e.preload == nil || e.current.Sensitive || len(e.current.Secrets) > 0 {
		return e.content(f.Content)
	}
	content, _ := ir.Known(f.Content)
	name, named := preloadPath(f)
	if content == "" || !named || !e.preload.add(File{name, content}) {
		return e.content(f.Content)
	}
	return "preloaded=" + quote(name)
}

// maxNameLength is what any file system takes. A format that cannot write a file stops the boot.
const maxNameLength = 255

func preloadPath(f *ir.File) (string, bool) {
	name := f.KnownPath()
	return name, path.IsAbs(name) && name == path.Clean(name) && name == wording.Printable(name) && len(name) <= maxNameLength
}
