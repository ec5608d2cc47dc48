package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

func init() {
	register(&Module{
		Name: "debconf", Options: options("name|pkg question|selection|setting value|answer vtype unseen"),
		Unsupported: []string{"current", "previous", "diff", "msg"},
		Lower:       lowerDebconf,
	})
}

func lowerDebconf(c *Call) {
	c.needManager(platform.Apt)
	if !c.Require("name", "question", "vtype", "value") {
		return
	}
	answer := &ir.Answer{
		Package: c.Text("name"), Question: c.Text("question"), Unseen: c.Bool("unseen", false),
		Kind: c.OneOf("vtype", "", "boolean", "error", "multiselect", "note", "password", "seen", "select", "string", "text", "title"),
	}
	switch c.Shaped("value").(type) {
	case *value.List, *value.Series:
		if answer.Kind != "multiselect" {
			c.Report("value", value.Raise("only a multiselect question takes a list").WithHint("join the items into one text"))
		}
		answer.Value, answer.AnyOrder = ir.Join(c.List("value"), ", "), true
	case value.Data:
		answer.Value = c.Text("value")
		if answer.Kind == "multiselect" {
			answer.Value, answer.AnyOrder = ir.Join(c.listOr("value", ", "), ", "), true
		}
	default:
		answer.Value = c.Text("value")
	}
	text, known := ir.Known(answer.Value)
	if answer.Kind == "boolean" && known {
		answer.Value = ir.Text(strings.ToLower(text))
	} else if answer.Kind == "boolean" && answer.Value != nil {
		answer.Value = ir.OpLower.Of(answer.Value)
	}
	c.Emit(answer)
}
