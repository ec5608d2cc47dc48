package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "alternatives",
		Collection:  "community.general",
		Options:     options("name path link priority state subcommands|slaves"),
		Refused:     map[string]string{"family": `name the alternative by its "path"`},
		Unsupported: []string{"msg", "diff"},
		Lower:       lowerAlternatives,
	})
}

func lowerAlternatives(c *Call) {
	c.Require("name", "path")
	state := c.OneOf("state", "selected", "selected", "present", "auto", "absent")
	c.Emit(&ir.Configure{Setting: &ir.Alternative{
		Name: c.Text("name"), Path: c.Path("path"), Link: c.Path("link"), Priority: c.numeral("priority"), Followers: followers(c),
		Selected: state == "selected", Automatic: state == "auto", Absent: state == "absent",
	}})
}

func followers(c *Call) ir.Expr {
	given := c.Shaped("subcommands")
	if given == nil {
		return nil
	}
	items, err := value.Iterate(given)
	c.Report("subcommands", err)
	var words ir.Items
	for _, item := range items {
		keys := []value.String{"link", "name", "path"}
		if follower, ok := item.(*value.Dict); !ok || follower.Len() != len(keys) {
			c.Reject("subcommands", "each subcommand must be a mapping with three keys", "give it a name, a link and a path")
			return nil
		}
		for _, key := range keys {
			field, _ := value.Item(item, key) // A Dict has no errors to give.
			text, err := value.Text(field)
			c.Report("subcommands", err)
			if err != nil {
				return nil
			} else if key != "name" {
				text = expanded(text)
			}
			words = append(words, text)
		}
	}
	return words
}
