package declare

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/secrets"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Trust lists the CAs and key pairs whose files, or whose certificates, the program's tasks use.
func (h *Host) Trust(program *ir.Program) []ir.Trust {
	var all []ir.Trust
	files := h.signersInUse(program)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if trust, known := h.Catalog.lock.Trust(name); known {
			trust.Files = files[name]
			all = append(all, trust)
		}
	}
	return all
}

// signersInUse gives, for each, a file that each such task writes, where its path is known and public.
func (h *Host) signersInUse(program *ir.Program) map[string][]string {
	files := map[string][]string{}
	for task := range walk.Each[*ir.Task](walk.Plays(program)) {
		for _, secret := range h.filesAmong(task.Secrets, program.Redacted) {
			if name := h.signerOf(secret); name != "" {
				files[name] = lists.Distinct(append(files[name], fileWrittenBy(task)...))
			}
		}
	}
	return files
}

// filesAmong adds to some secrets the declared files in those that are folders, which a review does not open.
func (h *Host) filesAmong(names []string, redacted bool) []string {
	if !redacted || len(names) == 0 {
		return names
	}
	all := slices.Clone(names)
	for _, d := range h.Declared {
		if file := secrets.Files(d)[0]; slices.ContainsFunc(names, func(folder string) bool { return strings.HasPrefix(file, folder+"/") }) {
			all = append(all, file)
		}
	}
	return all
}

// signerOf returns the CA or key pair that a secret's file belongs to or was issued by, if any.
func (h *Host) signerOf(file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	name, isGenerated := strings.CutPrefix(stem, secrets.Folder+"/")
	if !isGenerated {
		return ""
	} else if at := slices.IndexFunc(h.Declared, func(d ir.Declaration) bool { return d.Name == name && d.Kind == ir.SecretCertificate }); at >= 0 {
		return h.Declared[at].Certificate.Issuer
	} else if _, isPair := h.Catalog.promised[stem+".pub"]; isPair || secrets.IsAuthorityKey(stem+".key") {
		return name
	}
	return ""
}

// fileWrittenBy returns one file, or none.
func fileWrittenBy(task *ir.Task) []string {
	for file := range walk.Each[*ir.File](task.Steps) {
		if name := file.KnownPath(); path.IsAbs(name) && !task.SecretArguments && !task.Sensitive {
			return []string{name}
		}
	}
	return nil
}
