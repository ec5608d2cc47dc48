package declare

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Trust lists the CAs and key pairs whose files, or whose certificates, the program's tasks use.
func (h *Host) Trust(program *ir.Program) []ir.Trust {
	var all []ir.Trust
	files := h.signersInUse(program)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if keys, known := h.Catalog.lock.Trust(name); known {
			step := h.Catalog.lock.Rotations[name].Step
			all = append(all, ir.Trust{Name: name, Signer: keys.Signer, Trusted: keys.Trusted, First: keys.First, File: files[name], Step: int(step)})
		}
	}
	return all
}

// signersInUse gives, for each, a file that such a task writes, if the path of any is known and public.
func (h *Host) signersInUse(program *ir.Program) map[string]string {
	files := map[string]string{}
	for task := range walk.Each[*ir.Task](walk.Plays(program)) {
		for _, secret := range task.Secrets {
			if name := h.signerOf(secret); name != "" && files[name] == "" {
				files[name] = fileWrittenBy(task)
			}
		}
	}
	return files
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

func fileWrittenBy(task *ir.Task) string {
	for file := range walk.Each[*ir.File](task.Steps) {
		if name, _ := ir.Known(file.Path); path.IsAbs(name) && !strings.HasSuffix(name, "/") && !task.SecretArguments && !task.Sensitive {
			return name
		}
	}
	return ""
}
