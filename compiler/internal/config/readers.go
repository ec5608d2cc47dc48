package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/regex"
)

// This file reads the settings that need more than a line of the table.

func readCollectionsPath(c *Config, g *given) {
	for _, folder := range g.searchPath(c.home, "collections") {
		if folder.Base() == "ansible_collections" {
			folder = folder.Dir()
		}
		c.CollectionsPath = append(c.CollectionsPath, folder)
	}
}

// readVaultIdentities takes the files of entries such as prod@FILE, which start from the project wherever they are written.
func readVaultIdentities(c *Config, g *given) {
	for _, entry := range g.list() {
		if id, file := vault.SplitIdentity(entry, c.VaultID); !vault.IsPrompt(file) {
			c.VaultIdentities = append(c.VaultIdentities, vault.Identity{ID: id, File: g.root.Join(Expand(g.root, file))})
		}
	}
}

func readVaultPasswordFile(c *Config, g *given) {
	for _, file := range g.paths("\n") {
		c.VaultIdentities = append(c.VaultIdentities, vault.Identity{ID: c.VaultID, File: file})
	}
}

func readIgnoredPatterns(c *Config, g *given) {
	for _, source := range g.list() {
		if pattern, err := regex.Compile(source, 0); err != nil {
			g.problems.Add(diag.Errorf(g.Pos, "%s has a pattern that is not valid: %v", g.name, err).WithHint("list regular expressions, with commas between them"))
		} else {
			c.IgnoredPatterns = append(c.IgnoredPatterns, pattern)
		}
	}
}

func readVarsPlugins(c *Config, g *given) {
	for _, name := range g.Plugins() {
		if name == "host_group_vars" {
			c.ReadsVarsFolders = true
		} else {
			g.refuse("compiling runs no plugins: put the variables in group_vars or host_vars")
		}
	}
}

var groupLayers = map[string]GroupLayer{
	"all_inventory": {true, InSource}, "all_plugins_inventory": {true, BesideSource}, "all_plugins_play": {true, BesidePlaybook},
	"groups_inventory": {false, InSource}, "groups_plugins_inventory": {false, BesideSource}, "groups_plugins_play": {false, BesidePlaybook},
}

func readPrecedence(c *Config, g *given) {
	for _, name := range g.list() {
		if layer, known := groupLayers[name]; known {
			c.Precedence = append(c.Precedence, layer)
		} else {
			g.refuse("list some of: " + strings.Join(slices.Sorted(maps.Keys(groupLayers)), ", "))
		}
	}
}

func readTags(c *Config, g *given) {
	if !g.isSet() {
		return
	}
	c.Tags = g.list()
	if c.Tags == nil {
		c.Tags = []string{""}
		g.problems.Add(diag.Warnf("ignored-setting", g.Pos, "%s is empty, so Ansible and rolec take only the tasks that are tagged always", g.name).WithHint("remove it"))
	}
}

func readPort(c *Config, g *given) {
	if port := g.count(); port > 0 {
		c.Keywords["port"] = yaml.FromValue(value.Int(port), g.Pos)
	}
}

// readKeyFile leaves the path as it is written where ssh, which runs in the project's folder, will find it so.
func readKeyFile(c *Config, g *given) {
	c.KeyFile = g.text()
	if name := Expand(g.root, c.KeyFile.Text); name != "" && !path.IsAbs(name) && g.base != g.root {
		c.KeyFile.Text = g.path(name).Abs()
	}
}
