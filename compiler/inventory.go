package compiler

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/project"
)

// readInventory reads the sources, with the recorded answers of the scripts and plugins among them.
func (c *compilation) readInventory(sources []string) (problems diag.List) {
	c.Inventory, problems = inventory.Load(c.Root, sources, c.Library.YAML, c.Config, inventory.Prepared{
		Answers: c.early, Home: c.Secrets.Home, Redact: c.Redact, ExtraVars: c.ExtraVars,
		Python: c.Library.Python, PluginFile: c.inventoryPlugin,
	})
	c.HostsUnknown = !c.Inventory.IsComplete()
	return problems
}

// inventoryPlugin finds the code of a plugin that the repository has, and so is the same for all who build it.
func (c *compilation) inventoryPlugin(name string) (project.Path, bool) {
	folders := append([]project.Path{c.File.Dir().Join("inventory_plugins")}, c.Config.InventoryPluginPath...)
	name = strings.TrimPrefix(name, "ansible.legacy.")
	if parts := strings.Split(name, "."); len(parts) == 3 {
		name, folders = parts[2], nil
		for _, top := range append([]project.Path{c.File.Dir().Join("collections")}, c.Config.CollectionsPath...) {
			// One that ansible-galaxy has installed has a manifest, and a review may lack it.
			if dir := top.Join("ansible_collections/" + parts[0] + "/" + parts[1]); !dir.Join("MANIFEST.json").IsFile() {
				folders = append(folders, dir.Join("plugins/inventory"))
			}
		}
	}
	i := slices.IndexFunc(folders, func(folder project.Path) bool {
		file := folder.Join("./" + name + ".py")
		return file.IsInProject() && !file.IsPrivate() && file.IsFile()
	})
	if i < 0 {
		return project.Path{}, false
	}
	return folders[i].Join("./" + name + ".py"), true
}
