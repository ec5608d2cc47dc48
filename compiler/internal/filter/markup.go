package filter

import (
	"html"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var markupFilters = aliased(table{
	"escape": {Markup: true, Run: onText(func(c *jinja.Call, text string) (value.Value, error) {
		return value.String(html.EscapeString(text)), c.CheckNotMarkup()
	})},
	"forceescape": {Markup: true, Run: onText(func(_ *jinja.Call, text string) (value.Value, error) {
		return value.String(html.EscapeString(text)), nil
	})},
	"safe":      {Markup: true, Accepts: jinja.RunTime, Run: textFilters["string"].Run},
	"striptags": {Run: onText(stripTags)},
	"xmlattr":   {Params: params{optional("autospace", yes)}, Accepts: jinja.AnyItems, Run: xmlAttributes},
}, map[string]string{"e": "escape"})

var htmlComment, htmlTag = regexp.MustCompile(`(?s)<!--.*?-->`), regexp.MustCompile(`<[^>]*>`)

func stripTags(_ *jinja.Call, text string) (value.Value, error) {
	text = htmlTag.ReplaceAllString(htmlComment.ReplaceAllString(text, ""), "")
	return value.String(html.UnescapeString(strings.Join(strings.FieldsFunc(text, value.IsSpace), " "))), nil
}

func xmlAttributes(c *jinja.Call) (value.Value, error) {
	attributes, err := value.AsDict(c.Operand)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	for key, item := range attributes.All() {
		if item == none {
			continue
		}
		name, ok := key.(value.String)
		if !ok || strings.ContainsAny(string(name), " \t\n\r\f\v/>=") {
			return nil, value.Raise("%v cannot be the name of an attribute", key)
		}
		text, err := value.KnownText(item, "the value of an attribute")
		if err != nil {
			return nil, err
		} else if out.Len() > 0 || c.Bool("autospace") {
			out.WriteByte(' ')
		}
		out.WriteString(html.EscapeString(string(name)) + `="` + html.EscapeString(text) + `"`)
	}
	return value.String(out.String()), nil
}
