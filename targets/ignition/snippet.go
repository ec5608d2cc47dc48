package ignition

import (
	"errors"
	"slices"
	"strings"

	butane "github.com/coreos/butane/config"
	"github.com/coreos/butane/config/common"
	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/ignition/v2/config/v3_6/types"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

// This is the one file that imports Butane, which is to move to another module.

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
		if problems.Add(err); err == nil {
			fragments = append(fragments, translated)
		}
	}
	return fragments, problems
}

// readSnippet sets aside the version that a snippet declares, and finds the
// oldest that takes it with no complaint.
func readSnippet(snippet ir.Snippet, host ir.Host) (fragment, error) {
	root, err := document.ReadSnippet(snippet)
	if err != nil {
		return fragment{}, err
	}
	if err := document.CheckDeliverable(host, snippet); err != nil {
		return fragment{}, err
	}
	dialect := variantOf(host)
	if declared := document.Get(root, "variant"); declared != nil && variant(declared.Value) != dialect {
		if variant(declared.Value) != flatcar || host.Platform == string(fcos) {
			return fragment{}, diag.Errorf(snippet.Pos, "this snippet is for the variant %q, and the host needs %q", declared.Value, dialect).
				WithHint("remove variant and version, or see rolec_platform")
		}
	}
	document.Set(root, "variant", document.String(string(dialect)))
	var complaints []string
	for spec := range specs {
		version, exists := specs[spec].butane[dialect]
		if !exists {
			break
		}
		document.Set(root, "version", document.String(version))
		var config types.Config
		if config, complaints = translate(root); len(complaints) == 0 {
			return fragment{snippet.Pos, config, spec}, nil
		}
	}
	var problems []error
	for _, complaint := range complaints {
		problems = append(problems, diag.Errorf(snippet.Pos, "Butane refuses this snippet: %s", complaint).
			WithHint("see Butane's specification of the variant %s", dialect))
	}
	return fragment{}, errors.Join(problems...)
}

// translate counts warnings as errors: Butane only warns of a key that it ignores.
func translate(root *yaml.Node) (types.Config, []string) {
	text, err := document.Encode(root)
	if err != nil {
		return types.Config{}, []string{err.Error()}
	}
	// Butane would compress with the standard library.
	options := common.TranslateBytesOptions{TranslateOptions: common.TranslateOptions{NoResourceAutoCompression: true}}
	translated, report, err := butane.TranslateBytes(text, options)
	var complaints []string
	for _, entry := range report.Entries {
		complaint := strings.TrimPrefix(entry.Context.String(), "$.") + ": " + entry.Message
		if entry.Message == common.ErrNoFilesDir.Error() {
			complaint = strings.Replace(complaint, entry.Message, "local files cannot be embedded; use inline, with the lookup \"file\"", 1)
		}
		complaints = append(complaints, complaint)
	}
	if len(complaints) > 0 {
		return types.Config{}, slices.Compact(complaints)
	}
	var config types.Config
	if err == nil {
		config, _, err = v3_6.ParseCompatibleVersion(translated)
	}
	if err == nil && config.Ignition.Config.Replace.Source != nil {
		err = errors.New("ignition.config.replace: it would discard the roles")
	}
	if err != nil {
		return types.Config{}, []string{err.Error()}
	}
	return config, nil
}

func (f fragment) claim(claims *boot.Claims) {
	storage := f.config.Storage
	for _, file := range storage.Files {
		claims.File(f.pos, file.Path)
	}
	for _, link := range storage.Links {
		claims.File(f.pos, link.Path)
	}
	for _, directory := range storage.Directories {
		claims.Folder(directory.Path)
	}
	for _, unit := range f.config.Systemd.Units {
		place := unitfile.Place{Folder: unitfile.AdminFolder, Unit: unit.Name}
		if unit.Enabled != nil {
			claims.Unit(unit.Name)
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
		if claims.Account(user.Name); user.UID != nil {
			claims.UID(f.pos, user.Name)
		}
	}
	for _, group := range f.config.Passwd.Groups {
		claims.Account(group.Name)
	}
	// A config that is fetched at boot wins over this one, and could hold anything.
	claims.Opaque = claims.Opaque || len(f.config.Ignition.Config.Merge) > 0
}
