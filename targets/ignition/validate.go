package ignition

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clarketm/json"
	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/memo"
)

// validated returns a config as JSON, if Ignition finds no fault in it. Each
// snippet has passed alone, so a fault is laid at the last.
func validated(merged types.Config, spec int, pos diag.Pos) ([]byte, error) {
	merged.Ignition.Version = specs[spec].ignition
	var out bytes.Buffer
	encoder := json.NewEncoder(&out) // unlike the standard one, it leaves out empty structs
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(merged); err != nil {
		return nil, err
	}
	if err := check(out.Bytes(), spec); err != nil {
		return nil, diag.Errorf(pos, "Ignition refuses the merged config: %v", err).WithHint("see that no two snippets or tasks describe the same thing")
	}
	return out.Bytes(), nil
}

// check returns Ignition's first complaint about a config. The validator takes
// longer than all else, so hosts with one outline share its verdict.
func check(config []byte, spec int) error {
	if soundOutlines.Get(outline{outlineOf(config), spec}) {
		return nil
	}
	return firstComplaint(config, spec)
}

func firstComplaint(config []byte, spec int) error {
	report, err := specs[spec].validate(config)
	if len(report.Entries) > 0 {
		entry := report.Entries[0]
		return fmt.Errorf("%s: %s", strings.TrimPrefix(entry.Context.String(), "$."), entry.Message)
	}
	return err
}

// outline is the result of outlineOf, and the spec that it declares.
type outline struct {
	json string
	spec int
}

var soundOutlines = memo.New(
	func(o outline) bool { return firstComplaint([]byte(o.json), o.spec) == nil },
	func(o outline, _ bool) int { return len(o.json) })
