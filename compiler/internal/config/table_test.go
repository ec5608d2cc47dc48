package config

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// TestEverySettingIsAccountedFor holds both lists to the names that testdata/record.py has from Ansible.
func TestEverySettingIsAccountedFor(t *testing.T) {
	recorded, err := os.ReadFile("testdata/settings.txt")
	testkit.Succeed(t, err)
	unused := map[string]bool{}
	for _, group := range harmless {
		for name := range strings.FieldsSeq(group.names) {
			unused[name] = true
		}
	}
	for _, row := range table {
		if unused[row.names] = true; unused[strings.Fields(row.names)[0]] && strings.Contains(row.names, " ") {
			t.Errorf("%s is in both lists", row.names)
		}
	}
	for line := range strings.Lines(string(recorded)) {
		name, spellings, _ := strings.Cut(strings.TrimSpace(line), ": ")
		names := strings.Fields(spellings)
		// A plugin may give more names to a setting of the core. One row has them all, in the same order.
		covers := func(row setting) bool {
			return slices.Equal(names, slices.DeleteFunc(strings.Fields(row.names), func(own string) bool { return !slices.Contains(names, own) }))
		}
		if _, isListed := unused[spellings]; isListed {
			unused[spellings] = false
		} else if _, isHarmless := unused[names[0]]; isHarmless && !slices.ContainsFunc(table, covers) {
			unused[names[0]] = false
		} else if !slices.ContainsFunc(table, covers) {
			t.Errorf("nothing is said of %s, which is set by %s", name, spellings)
		}
	}
	for names, isUnused := range unused {
		if isUnused {
			t.Errorf("Ansible has no setting that is named %s", names)
		}
	}
}
