package module

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
)

func init() {
	register(&Module{
		Name:    "package_facts",
		Options: options("manager strategy"),
		Traits:  Traits{Sets: SetsFacts},
		Lower:   lowerPackageFacts,
	})
}

// packageDatabases maps each manager to the database that it keeps.
var packageDatabases = map[string]string{"auto": "auto", "apt": "apt", "rpm": "rpm", "dnf": "rpm", "dnf5": "rpm", "yum": "rpm", "zypper": "rpm"}

func lowerPackageFacts(c *Call) {
	var databases []string
	for _, manager := range c.Strings("manager") {
		database, supported := packageDatabases[strings.ToLower(strings.TrimSpace(manager))]
		if !supported {
			c.Decline("manager", fmt.Sprintf("rolec cannot list the packages of %q", manager), "use auto, apt or rpm")
		}
		databases = append(databases, database)
	}
	database := "auto"
	databases = slices.Compact(databases)
	if len(databases) == 1 {
		database = databases[0]
	}
	if c.OneOf("strategy", "first", "first", "all") == "all" && database == "auto" {
		database = "all"
		if len(databases) > 0 && databases[0] == "rpm" {
			c.Decline("manager", "rolec lists the packages of apt before those of rpm", "name apt first")
		}
	}
	c.addFact("packages", facts.Packages(database, c.Later(), c.Pos))
}
