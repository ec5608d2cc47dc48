package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

const (
	readsFiles  = "looks at the files of the machine that compiles"
	statRemedy  = "use the module stat for the node's files, or the lookup first_found for the project's"
	clockRemedy = "pass the time in as a variable, or run date in a command on the node"
)

// These are what Ansible has and a pure compiler cannot, by name, so that the
// error can say why and what to do instead.
var impureTests = aliased(table{
	"mount":           refused(readsFiles, statRemedy),
	"same_file":       refused(readsFiles, statRemedy),
	"vaulted_file":    refused(readsFiles, "use the lookup file and look for $ANSIBLE_VAULT"),
	"escaped":         refused("asks how a string was made, which is not recorded", "escape each value once, where it is printed"),
	"vault_encrypted": refused("asks how a string was stored, which is not recorded", "do without this test"),
}, map[string]string{
	"is_mount": "mount", "is_same_file": "same_file",
})

func refused(reason, remedy string) jinja.Function {
	return jinja.Function{Variadic: true, Accepts: anything | jinja.ChoiceArgs, Run: func(c *jinja.Call) (value.Value, error) {
		return nil, value.Refuse("%s %s", c.Name, reason).WithHint("%s", remedy)
	}}
}
