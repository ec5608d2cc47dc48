package ignition

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	butane "github.com/coreos/butane/config"
	"github.com/coreos/butane/config/common"
	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/coreos/vcontext/path"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/memo"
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
	complaints []complaint
}

// complaint is a fault at a line and column of a snippet, or with zeros in all of it.
type complaint struct {
	line, column int
	message      string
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
		t.config, t.complaints = translate(root)
		if len(t.complaints) == 0 {
			break
		}
	}
	return t
}

// translate counts warnings as errors: Butane only warns of a key that it ignores.
func translate(root *yaml.Node) (types.Config, []complaint) {
	text, err := document.Encode(root)
	if err != nil {
		return types.Config{}, []complaint{{message: err.Error()}}
	}
	// Butane would compress with the standard library.
	options := common.TranslateBytesOptions{TranslateOptions: common.TranslateOptions{NoResourceAutoCompression: true}}
	translated, report, err := butane.TranslateBytes(text, options)
	var complaints []complaint
	for _, entry := range report.Entries {
		message := entry.Message
		if message == common.ErrNoFilesDir.Error() {
			message = "local files cannot be embedded; use inline, with the lookup \"file\""
		}
		complaints = append(complaints, complaintAbout(root, entry.Context, message))
	}
	if len(complaints) > 0 {
		return types.Config{}, slices.Compact(complaints)
	}
	if mistyped, ok := errors.AsType[*yaml.TypeError](err); ok {
		return types.Config{}, typeComplaints(root, text, mistyped)
	}
	var config types.Config
	if err == nil {
		// Butane has validated it, and a newer spec only adds keys to an older.
		err = json.Unmarshal(translated, &config)
		config.Ignition.Version = types.MaxVersion.String()
	}
	if err != nil {
		return types.Config{}, []complaint{{message: err.Error()}}
	}
	if config.Ignition.Config.Replace.Source != nil {
		return types.Config{}, []complaint{complaintAbout(root, path.New("yaml", "ignition", "config", "replace"), "it would discard the roles")}
	}
	return config, nil
}

// complaintAbout points at the last key or item of a path that the snippet has.
func complaintAbout(root *yaml.Node, where path.ContextPath, message string) complaint {
	c := complaint{message: strings.TrimPrefix(where.String(), "$.") + ": " + message}
	node := root
	for _, step := range where.Path {
		name := fmt.Sprint(step)
		index, isIndex := step.(int)
		switch next := document.Get(node, name); {
		case next != nil:
			key := node.Content[slices.Index(node.Content, next)-1]
			node, c.line, c.column = next, key.Line, key.Column
		case isIndex && node.Kind == yaml.SequenceNode && index < len(node.Content):
			node = node.Content[index]
			c.line, c.column = node.Line, node.Column
		default:
			return c
		}
	}
	return c
}

// typeComplaints takes the library's lines, which are those of encoded, back to root's.
func typeComplaints(root *yaml.Node, encoded []byte, mistyped *yaml.TypeError) (complaints []complaint) {
	lastOnLine := map[int]complaint{}
	var pair func(given, written *yaml.Node)
	pair = func(given, written *yaml.Node) {
		lastOnLine[given.Line] = complaint{line: written.Line, column: written.Column}
		for i := range min(len(given.Content), len(written.Content)) {
			pair(given.Content[i], written.Content[i])
		}
	}
	var given yaml.Node
	if yaml.Unmarshal(encoded, &given) == nil {
		pair(given.Content[0], root)
	}
	for _, text := range mistyped.Errors {
		line, message := document.CutLine(text)
		c := lastOnLine[line]
		c.message = message
		complaints = append(complaints, c)
	}
	return complaints
}
