package finder

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/pysource"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// script is a file of a module, in any language.
type script struct {
	content []byte
	imports []pysource.Import
	// setsFacts says that it mentions ansible_facts.
	setsFacts bool
	noLog     []string
}

// commonMarker is what the oldest modules have in place of an import.
const commonMarker = "#<<INCLUDE_ANSIBLE_MODULE_COMMON>>"

func (f *Finder) read(file project.Path) (*script, error) {
	return f.scripts.Get(file, func() (*script, error) {
		source, err := file.Read()
		if err != nil {
			return nil, err
		}
		found := &script{content: []byte(source.Text), setsFacts: strings.Contains(source.Text, "ansible_facts")}
		if found.isBinary() {
			return found, nil
		}
		text := strings.ReplaceAll(source.Text, commonMarker, "from "+coreUtils+".basic import *")
		if found.content = []byte(text); path.Ext(file.Base()) == ".py" || found.isImported() {
			python := pysource.Read(text)
			found.imports, found.setsFacts = python.Imports(), python.Mentions("ansible_facts", "DOCUMENTATION", "EXAMPLES", "RETURN")
			found.noLog = python.NoLogOptions()
		}
		return found, nil
	})
}

// isBinary looks for a control character, near the start, that no text has.
func (s *script) isBinary() bool {
	return slices.ContainsFunc(s.content[:min(len(s.content), 1024)], func(c byte) bool {
		return c == 0x7f || c < ' ' && !strings.ContainsRune("\a\b\t\n\f\r\x1b", rune(c))
	})
}

var (
	importsUtils   = regexp.MustCompile(`(?:from|import) +(?:ansible\.|ansible_collections\.\w+\.\w+\.plugins\.|\.\.+ *)module_utils\b`)
	usesPowerShell = regexp.MustCompile(`(?mi)^#(?: POWERSHELL_COMMON|Requires -(?:Module|Version)|AnsibleRequires )`)
	minimumPython  = regexp.MustCompile(`(?m)^_PY3?_MIN\b[^(\n]*\((\d+), *(\d+)`)
)

func (s *script) isImported() bool { return !s.isBinary() && importsUtils.Match(s.content) }

func (s *script) style() ir.ModuleStyle {
	switch {
	case s.isBinary():
		return ir.ModuleWantsJSON
	case s.isImported():
		return ir.ModuleImported
	case bytes.Contains(s.content, []byte("<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>")):
		return ir.ModuleEmbedsJSON
	case bytes.Contains(s.content, []byte("WANT_JSON")):
		return ir.ModuleWantsJSON
	}
	return ir.ModuleWantsWords
}

// interpreter is as ir.ModuleCode.Interpreter, and empty for a script that names none.
func (s *script) interpreter() string {
	first, _, _ := bytes.Cut(s.content, []byte("\n"))
	line, isNamed := strings.CutPrefix(string(first), "#!")
	words := strings.Fields(line)
	if s.isImported() {
		return "python"
	} else if !isNamed || len(words) == 0 || s.isBinary() {
		return ""
	}
	program := path.Base(words[0])
	if strings.HasPrefix(program, "python") || program == "env" && len(words) > 1 && strings.HasPrefix(words[1], "python") {
		return "python"
	}
	return program
}

// packed is a module in two parts: what is written in the project, and what a pin vouches for.
type packed struct {
	// pin describes the second part. Its Digest is empty if that has no files, or lacks some.
	pin   lockfile.Module
	files []ir.ModuleFile
	// ownDigest is empty unless the module itself is the project's.
	ownDigest    string
	ownSetsFacts bool
	ownNoLog     []string
	// absent is a collection that it needs and that is not here, which may be builtin. There are no files then.
	absent string
}

func (s *Search) pack(at place) (*packed, *diag.Diagnostic) {
	return s.packed.Get(at, func() (*packed, *diag.Diagnostic) {
		entry, err := s.read(at.file)
		if err != nil {
			return nil, diag.Errorf(diag.Pos{}, "%v", err).WithHint("it holds the module %s", at.name)
		}
		code := &packed{pin: lockfile.Module{Name: at.name.String(), Style: lockfile.Styles[entry.style()], Interpreter: entry.interpreter(), Entry: entryPath(at, entry)}}
		switch {
		case entry.isImported() || entry.isBinary():
		case usesPowerShell.Match(entry.content):
			return nil, needsWindows(at.name)
		case code.pin.Interpreter == "":
			return nil, diag.Errorf(diag.Pos{}, "the module %s does not say what runs it", at.name).WithHint("start %s with a line such as #!/bin/sh", at.file)
		}
		c := &closure{Search: s, members: map[string]*member{}}
		if problem := c.gather(&member{path: code.pin.Entry, script: entry, file: at.file, from: at.from}); problem != nil {
			return nil, problem
		}
		c.describe(code)
		return code, nil
	})
}

// entryPath is where Ansible puts a module among the files that it sends.
func entryPath(at place, entry *script) string {
	extension := path.Ext(at.file.Base())
	if entry.isImported() {
		extension = ".py"
	}
	switch at.name.collection {
	case builtin:
		return "ansible/modules/" + at.name.short + extension
	case legacy:
		return "ansible/legacy/" + strings.ReplaceAll(strings.TrimSuffix(at.name.short, extension), ".", "_") + extension
	}
	return slashed(collectionsRoot+"."+at.name.collection+".plugins.modules."+at.name.short) + extension
}

func slashed(dotted string) string { return strings.ReplaceAll(dotted, ".", "/") }

// join returns the module as a program has it.
func (p *packed) join() *ir.ModuleCode {
	digest := strings.TrimPrefix(p.pin.Digest, "sha256:")
	if p.ownDigest != "" {
		both := sha256.Sum256([]byte(p.ownDigest + p.pin.Digest))
		digest = hex.EncodeToString(both[:])
	}
	return &ir.ModuleCode{
		Name: p.pin.Name, Style: ir.ModuleStyle(slices.Index(lockfile.Styles, p.pin.Style)), Entry: p.pin.Entry, Interpreter: p.pin.Interpreter,
		MinimumPython: p.pin.Python, SetsFacts: p.pin.SetsFacts || p.ownSetsFacts, Digest: digest, Files: p.files,
		NoLog: slices.Concat(p.pin.NoLog, p.ownNoLog),
	}
}

func sortFiles(files []ir.ModuleFile) {
	slices.SortFunc(files, func(a, b ir.ModuleFile) int { return cmp.Compare(a.Path, b.Path) })
}

// digestOf is empty for no files.
func digestOf(files []ir.ModuleFile) string {
	if len(files) == 0 {
		return ""
	}
	sortFiles(files)
	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%s\x00%d\x00%s", file.Path, len(file.Content), file.Content)
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}
