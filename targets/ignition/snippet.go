package ignition

import (
	"errors"

	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

// fragment is a snippet, translated.
type fragment struct {
	pos    diag.Pos
	config types.Config
	// spec is the first of specs that can express it.
	spec int
}

func readSnippets(p *ir.Program) ([]fragment, diag.List) {
	var fragments []fragment
	var problems diag.List
	for _, snippet := range p.Butane {
		translated, err := readSnippet(snippet, p.Host)
		problems.Add(err)
		if err == nil {
			fragments = append(fragments, translated)
		}
	}
	return fragments, problems
}

func readSnippet(snippet ir.Snippet, host ir.Host) (fragment, error) {
	dialect := variantOf(host)
	t := translations.Get(source{snippet.YAML, dialect})
	if t.unreadable {
		_, err := document.ReadSnippet(snippet) // for an error at this snippet's position
		return fragment{}, err
	}
	if err := document.CheckDeliverable(host, snippet); err != nil {
		return fragment{}, err
	}
	if t.declared != dialect && (t.declared != flatcar || host.Platform == string(fcos)) {
		return fragment{}, diag.Errorf(snippet.Pos, "this snippet is for the variant %q, and the host needs %q", t.declared, dialect).
			WithHint("remove variant and version, or see rolec_platform")
	}
	var problems []error
	for _, complaint := range t.complaints {
		problem := diag.Errorf(snippet.Pos, "Butane refuses this snippet: %s", complaint.message).
			WithHint("see Butane's specification of the variant %s", dialect)
		problems = append(problems, snippet.Place(complaint.line, complaint.column, problem))
	}
	return fragment{snippet.Pos, t.config, t.spec}, errors.Join(problems...)
}

func (f fragment) claim(claims *boot.Claims) {
	storage := f.config.Storage
	for _, file := range storage.Files {
		claims.File(f.pos, file.Path)
	}
	for _, folder := range storage.Directories {
		claims.Folder(f.pos, folder.Path)
	}
	for _, link := range storage.Links {
		claims.File(f.pos, link.Path)
	}
	for _, unit := range f.config.Systemd.Units {
		place := unitfile.Place{Folder: unitfile.AdminFolder, Unit: unit.Name}
		if unit.Enabled != nil && !*unit.Enabled {
			claims.Disable(f.pos, unit.Name)
		}
		if unit.Contents != nil || unit.Mask != nil && *unit.Mask {
			claims.File(f.pos, place.Path())
		}
		for _, dropIn := range unit.Dropins {
			place.DropIn = dropIn.Name
			claims.File(f.pos, place.Path())
		}
	}
	for _, user := range f.config.Passwd.Users {
		if user.UID != nil {
			claims.UID(f.pos, user.Name)
		}
	}
}
