package pysource_test

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/pysource"
)

func TestImports(t *testing.T) {
	// Each is written as MODULE, or MODULE:NAME, with a ? if it is nested.
	for source, want := range map[string]string{
		"import a": "a",
		"\ufeffimport a.b as c, d\r\nimport e\r\n":      "a.b d e",
		"from a . b import c as d, e":                   "a.b:c a.b:e",
		"from a import (\n  b,  # import x\n  c,\n)\nf": "a:b a:c",
		"from a \\\n  import b, \\\r\n  c":              "a:b a:c",
		"from . import a\nfrom ...b import *":           ".:a ...b:*",
		"from.a import(b)":                              ".a:b",
		"try: import a; import b\nexcept: pass":         "a? b?",
		"def f():\n\tfrom a import b":                   "a:b?",
		"raise E from cause\nimport a":                  "a",
		"# import a\n'import b'\nimported = 1":          "",
		"'''\nimport a\n\\'''\nimport b\n'''\nimport c": "c",
		"r\"\\\"\" '\"\"\"'\nimport a":                  "a",
		"'\\\r\nimport a'\nimport b":                    "b",
		"f\"{x[\"#\"]}\" + f'{y[\"(\"]}'\nimport a":     "a",
		"x = 'never closed\nimport a\n\"\"\"\nimport b": "a",
		"import":                  "",
		"from import \xff\xfe, '": ":\xff\xfe :'",
		"importlib.import_module('a')\n__import__('b')": "",
	} {
		var got []string
		for _, one := range pysource.Read(source).Imports() {
			text := strings.TrimSuffix(strings.Repeat(".", one.Level)+one.Module+":"+one.Name, ":")
			if one.Nested {
				text += "?"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for source, want := range map[string]bool{
		"f(facts=1)":                        true,
		"r['facts'] = 1":                    true,
		"# facts":                           false,
		"DOC = r'''\nfacts\n'''":            false,
		"DOC = ''\ndef f():\n  g('facts')":  true,
		"def f():\n  DOC = 1\n  g('facts')": true,
	} {
		if got := pysource.Read(source).Mentions("facts", "DOC"); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

func TestNoLogOptions(t *testing.T) {
	for source, want := range map[string]string{
		"f(spec=dict(a=dict(), b=dict(type='str',\n no_log=True), c=dict(no_log=False)))": "b",
		"{'a': {'aliases': ['b', \"c\"], 'no_log': True}, 'd': {'required': True}}":       "a b c",
		"a=dict(options=dict(b=dict(no_log=True, aliases=('c',))), aliases=['d'])":        "b c",
		"spec['a'] = dict(no_log=True)":                                                   "a",
		"m = AnsibleModule(spec, no_log=True)":                                            "",
		"DOC = 'a=dict(no_log=True)' # b=dict(no_log=True)":                               "",
		") True ] = ( no_log=True":                                                        "",
	} {
		if got := strings.Join(pysource.Read(source).NoLogOptions(), " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
