package ignition

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	butane "github.com/coreos/butane/config"
	"github.com/coreos/butane/config/common"
	"github.com/coreos/ignition/v2/config/v3_6/types"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/memo"
	"github.com/rolec/rolec/targets/internal/document"
)

// This is the one file that imports Butane, which is to move to another module.

// source is all that a translation depends on.
type source struct {
	yaml    string
	dialect variant
}

// translation is what Butane makes of a snippet. Hosts share it, so it holds no
// diagnostic, which is given its hosts later.
type translation struct {
	unreadable bool
	declared   variant
	config     types.Config
	spec       int
	complaints []string
}

// A config's types take several times the room of its text.
var translations = memo.New(translateOldest, func(s source, _ translation) int { return 4 * len(s.yaml) })

// translateOldest sets aside the version that a snippet declares, and finds the
// oldest that takes it with no complaint.
func translateOldest(s source) translation {
	root, err := document.ReadSnippet(ir.Snippet{YAML: s.yaml})
	if err != nil {
		return translation{unreadable: true}
	}
	t := translation{declared: s.dialect}
	if declared := document.Get(root, "variant"); declared != nil {
		t.declared = variant(declared.Value)
	}
	document.Set(root, "variant", document.String(string(s.dialect)))
	for ; t.spec < len(specs) && specs[t.spec].butane[s.dialect] != ""; t.spec++ {
		document.Set(root, "version", document.String(specs[t.spec].butane[s.dialect]))
		if t.config, t.complaints = translate(root); len(t.complaints) == 0 {
			break
		}
	}
	return t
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
		// Butane has validated it, and a newer spec only adds keys to an older.
		err = json.Unmarshal(translated, &config)
		config.Ignition.Version = types.MaxVersion.String()
	}
	if err == nil && config.Ignition.Config.Replace.Source != nil {
		err = errors.New("ignition.config.replace: it would discard the roles")
	}
	if err != nil {
		return types.Config{}, []string{err.Error()}
	}
	return config, nil
}
