package ignition

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clarketm/json"
	"github.com/coreos/ignition/v2/config/v3_6/types"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/shell"
)

// The sound variants come first, so that a faulty one could be taken for them.
func TestCheckAgreesWithIgnition(t *testing.T) {
	const installed = "[Install]\nWantedBy=a.target\n"
	var configs []types.Config
	for _, source := range []string{
		"data:,a%20b", "data:;base64,YQ==", "data:,", "data:;base64,", "data:text/plain,a", "https://a.test", "",
		"data:,a b", "data:,%2", "data:,%zz", "data:,é", `data:,"`, `data:,a\`, "data:;base64,YQ=", "data:;base64,Y\nQ==", "data:;base64,Y-==", "date:,a",
	} {
		resource := types.Resource{Source: &source}
		withHeader := types.Resource{Source: &source, HTTPHeaders: types.HTTPHeaders{{Name: "a", Value: new("b")}}}
		configs = append(configs,
			withFile("/a", resource), withFile("relative", resource), withFile("/a", withHeader),
			withFile("/a", types.Resource{Source: &source, Compression: new("xz")}),
			types.Config{Ignition: types.Ignition{Config: types.IgnitionConfig{Merge: []types.Resource{resource, {Source: new("data:,a%20b")}}}}})
	}
	for _, contents := range []string{
		installed, installed + `Also="source":"a" \\`, "[Unit]\nA=b\n", "", "# nothing\n", "[Install]\n", "[Unit]\nA=[Install]\n",
		installed + "[Broken\n", installed + "A=" + strings.Repeat("x", 5000), installed + "no value\n",
	} {
		clashing := withFile("/etc/systemd/system/a.service", types.Resource{})
		clashing.Systemd.Units = []types.Unit{{Name: "a.service", Contents: &contents}}
		configs = append(configs, clashing,
			withUnits(types.Unit{Name: "a.service", Contents: &contents, Enabled: new(true)}),
			withUnits(types.Unit{Name: "a.service", Dropins: []types.Dropin{{Name: "a.conf", Contents: &contents}}}),
			withUnits(types.Unit{Name: "a@.service", Contents: &contents}, types.Unit{Name: "a@b.service", Enabled: new(true)}))
	}
	refused := 0
	for spec := range specs {
		for _, config := range configs {
			config.Ignition.Version = specs[spec].ignition
			text, err := json.Marshal(config)
			if err != nil {
				t.Fatal(err)
			}
			want := firstComplaint(text, spec)
			if got := check(text, spec); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%.300s\ngives %v, and Ignition says %v", text, got, want)
			} else if got != nil {
				refused++
			}
		}
	}
	if all := len(specs) * len(configs); refused < all/4 || refused > all*7/8 {
		t.Errorf("%d of %d configs are refused, which tests only one side", refused, all)
	}
}

func withFile(path string, contents types.Resource) types.Config {
	return types.Config{Storage: types.Storage{Files: []types.File{{Node: types.Node{Path: path}, FileEmbedded1: types.FileEmbedded1{Contents: contents}}}}}
}

func withUnits(units ...types.Unit) types.Config {
	return types.Config{Systemd: types.Systemd{Units: units}}
}

func TestHostsThatDifferInContentsShareAnOutline(t *testing.T) {
	outlines := map[string]bool{}
	for _, name := range []string{"a", "b c"} {
		_, text := compile(t, irtest.Program(irtest.Task(
			irtest.File("/etc/short.conf", name),
			irtest.File("/etc/long.conf", strings.Repeat(name, 1000)),
			irtest.File("/etc/systemd/system/a.service", "[Service]\nExecStart=/bin/echo \""+name+"\"\n"))))
		outlines[outlineOf(text)] = true
	}
	if len(outlines) != 1 {
		t.Errorf("the outlines differ: %v", outlines)
	}
}

func TestSharedSnippetsAreNeverChanged(t *testing.T) {
	program := func() *ir.Program {
		return withSnippets(irtest.Program(),
			"ignition: {config: {merge: [{source: 'https://a.test'}, {source: 'https://b.test'}, {source: 'https://c.test'}]}}\n"+
				"storage: {files: [{path: /a, contents: {inline: "+strings.Repeat("a", 1000)+"}}]}")
	}
	before, _ := Config(program())
	redacted := program()
	redacted.Redacted = true
	if _, problems := build(shell.NewBootScripts(redacted), compact(redacted.Host), boot.Packed); len(problems) > 0 {
		t.Fatal(problems)
	}
	if after, _ := Config(program()); len(before) == 0 || string(after) != string(before) {
		t.Errorf("%s\nbecame\n%s", before, after)
	}
}
