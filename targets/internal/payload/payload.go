// Package payload packs the source of the Ansible modules that a program runs.
//
// The modules of a host share one zip. A file that two of them have in different
// versions, as two roles' module_utils can be, stands in a folder for each variant.
// The node unpacks the rest and one such folder over it.
package payload

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Payload is what a node needs of its modules.
type Payload struct {
	// Zip has all files but the Scripts. It is nil if there are none.
	Zip []byte
	// Scripts are the modules that are not imported, and so must do without Python to unpack them.
	Scripts []string
	// Absent lists the name and digest of each module that only rolec.lock knows.
	Absent []string

	variants, scripts map[*ir.ModuleCode]int
}

// variantFolder is followed by the number. The launcher knows it too.
const variantFolder = "variant-"

// Of returns the payload of a program. The same modules give the same bytes.
func Of(program *ir.Program) *Payload {
	p := &Payload{variants: map[*ir.ModuleCode]int{}, scripts: map[*ir.ModuleCode]int{}}
	codes := codesOf(program)
	contested := contestedNames(codes)
	members := map[string][]byte{}
	var variants []string
	for _, code := range codes {
		if code.Files == nil {
			p.Absent = append(p.Absent, code.Name+" "+code.Digest)
		}
		var own []ir.ModuleFile
		for _, file := range code.Files {
			switch {
			case isScript(code, file):
				p.scripts[code] = numberOf(string(file.Content), &p.Scripts)
			case contested[importName(file)]:
				own = append(own, file)
			default:
				members[file.Path] = file.Content
			}
		}
		if own != nil {
			p.variants[code] = numberOf(digestOf(own), &variants)
		}
		for _, file := range own {
			members[fmt.Sprint(variantFolder, p.variants[code], "/", file.Path)] = file.Content
		}
	}
	p.Absent = slices.Compact(p.Absent)
	if len(members) > 0 {
		p.Zip = zipOf(members)
	}
	return p
}

// Variant returns the number of the folder with a module's own versions of files, or 0 if it needs none.
func (p *Payload) Variant(code *ir.ModuleCode) int { return p.variants[code] }

// Script returns a module's place among Scripts, from 1, or 0 if it has none.
func (p *Payload) Script(code *ir.ModuleCode) int { return p.scripts[code] }

func codesOf(program *ir.Program) (codes []*ir.ModuleCode) {
	for module := range walk.Each[*ir.Module](walk.Plays(program)) {
		if !slices.Contains(codes, module.Code) {
			codes = append(codes, module.Code)
		}
	}
	slices.SortStableFunc(codes, func(a, b *ir.ModuleCode) int { return strings.Compare(a.Name+" "+a.Digest, b.Name+" "+b.Digest) })
	return codes
}

func isScript(code *ir.ModuleCode, file ir.ModuleFile) bool {
	return code.Style != ir.ModuleImported && file.Path == code.Entry
}

// importName is the same for x.py and x/__init__.py, of which Python sees only one.
func importName(file ir.ModuleFile) string {
	return strings.TrimSuffix(strings.TrimSuffix(file.Path, ".py"), "/__init__")
}

// contestedNames returns the import names that stand for more than one file.
func contestedNames(codes []*ir.ModuleCode) map[string]bool {
	first, contested := map[string]ir.ModuleFile{}, map[string]bool{}
	for _, code := range codes {
		for _, file := range code.Files {
			if isScript(code, file) {
				continue
			}
			name := importName(file)
			if other, seen := first[name]; !seen {
				first[name] = file
			} else if other.Path != file.Path || string(other.Content) != string(file.Content) {
				contested[name] = true
			}
		}
	}
	return contested
}

func digestOf(files []ir.ModuleFile) string {
	digest := sha256.New()
	for _, file := range files {
		fmt.Fprintf(digest, "%s\n%d\n%s", file.Path, len(file.Content), file.Content)
	}
	return string(digest.Sum(nil))
}

// numberOf returns an item's place in a list, from 1, after adding it if it is new.
func numberOf(item string, list *[]string) int {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return slices.Index(*list, item) + 1
}
