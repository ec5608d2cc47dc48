package filter

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var (
	jsonOptions = params{
		optional("separators", none), optional("ensure_ascii", yes), optional("allow_nan", yes),
		// These change nothing for the values that a template can hold.
		optional("skipkeys", no), optional("check_circular", yes), optional("vault_to_text", yes), optional("preprocess_unsafe", no),
	}
	yamlOptions = params{
		optional("sort_keys", yes), optional("width", none), optional("default_style", none),
		optional("explicit_start", no), optional("explicit_end", no),
	}
)

var encodeFilters = table{
	"to_json": {
		Params:  slices.Concat(params{optional("profile", none), optional("indent", none), optional("sort_keys", no)}, jsonOptions),
		Accepts: anything, Layout: true, Run: toJSON,
	},
	"to_nice_json": {
		Params:  slices.Concat(params{optional("indent", value.Int(4)), optional("sort_keys", yes), optional("profile", none)}, jsonOptions),
		Accepts: anything, Layout: true, Run: toNiceJSON,
	},
	"tojson": {Params: params{optional("indent", none)}, Accepts: anything, Markup: true, Layout: true, Run: toHTMLSafeJSON},
	"to_yaml": {
		Params:  slices.Concat(params{optional("ignored", none), optional("indent", none), optional("default_flow_style", none)}, yamlOptions),
		Accepts: anything, Layout: true, Run: toYAML,
	},
	"to_nice_yaml": {
		Params:  slices.Concat(params{optional("indent", value.Int(4)), optional("ignored", none), optional("default_flow_style", no)}, yamlOptions),
		Accepts: anything, Layout: true, Run: toYAML,
	},
}

func toJSON(c *jinja.Call) (value.Value, error) {
	if c.IsNone("separators") {
		return writeJSON(c, nil)
	}
	separators, err := value.Texts(c.Arg("separators"))
	if texts, _ := ir.KnownList(separators); err == nil && len(texts) == 2 {
		return writeJSON(c, (*[2]string)(texts))
	}
	return nil, value.Raise("separators must be two strings, as in (',', ':')")
}

// toNiceJSON takes separators and ignores them, as Ansible does.
func toNiceJSON(c *jinja.Call) (value.Value, error) { return writeJSON(c, &[2]string{",", ": "}) }

func writeJSON(c *jinja.Call, separators *[2]string) (value.Value, error) {
	if !c.IsNone("profile") && c.String("profile") != "tagless" {
		return nil, value.Refuse("the argument profile of %s is not supported", c.Name).WithHint("leave it out")
	}
	text, err := indentedJSON(c, encode.JSONOptions{
		Separators: separators, SortKeys: c.Bool("sort_keys"), Unicode: !c.Bool("ensure_ascii"), Finite: !c.Bool("allow_nan"),
	})
	return result(c, text, err)
}

func indentedJSON(c *jinja.Call, options encode.JSONOptions) (ir.Expr, error) {
	options.Multiline = !c.IsNone("indent")
	if options.Multiline {
		var err error
		options.Indent, err = spacing(c, "indent")
		if err != nil {
			return nil, err
		}
	}
	return encode.JSON(c.Operand, options)
}

func toHTMLSafeJSON(c *jinja.Call) (value.Value, error) {
	encoded, err := indentedJSON(c, encode.JSONOptions{SortKeys: true})
	text, err := result(c, encoded, err)
	for _, special := range "<>&'" {
		if err == nil {
			text, err = c.Method("replace", text, []value.Value{value.String(special), value.String(fmt.Sprintf(`\u%04x`, special))}, nil)
		}
	}
	return text, err
}

func toYAML(c *jinja.Call) (value.Value, error) {
	size := value.MeasureWhole(c.Operand)
	if err := cmp.Or(size.Err(), spendForParsing(c, size.Bytes+size.Items)); err != nil {
		return nil, err
	}
	options := encode.YAMLOptions{SortKeys: c.Bool("sort_keys"), ExplicitStart: c.Bool("explicit_start"), ExplicitEnd: c.Bool("explicit_end")}
	options.Indent, options.Width = c.IntOr("indent", 0), c.IntOr("width", 0)
	if c.Bool("default_flow_style") {
		options.Layout = encode.Flow
	} else if !c.IsNone("default_flow_style") {
		options.Layout = encode.Block
	}
	if c.Bool("default_style") {
		options.Style = encode.Style(c.String("default_style"))
		if !slices.Contains([]encode.Style{encode.SingleQuoted, encode.DoubleQuoted, encode.Literal, encode.Folded}, options.Style) {
			return nil, value.Refuse("%q is not a style of YAML", options.Style).WithHint(`use one of ' " | and >`)
		}
	}
	text, err := encode.YAML(c.Operand, options)
	if !value.IsNotKnown(err) {
		return value.String(text), err
	}
	onNode, err := encode.YAMLOnNode(c.Operand, options)
	return result(c, onNode, err)
}
