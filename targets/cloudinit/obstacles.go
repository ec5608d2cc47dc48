package cloudinit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/targets/internal/cloudschema"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

// checkRolesRun refuses what the schema takes, but would keep the roles from running.
func (m *merger) checkRolesRun() {
	m.checkModules()
	m.checkMounts()
	m.checkOwnFiles()
	m.checkMergers("merge_how")
	m.checkMergers("merge_type")
	if index := document.Get(m.root, "launch-index"); index != nil {
		m.refuse(index, "launch-index would make every other machine ignore the whole user-data, with the roles",
			"remove it, and give such machines their own hosts or groups")
	}
	if folder := document.Get(document.Get(document.Get(m.root, "system_info"), "paths"), "cloud_dir"); folder != nil && path.Clean(folder.Value) != cloudDir {
		m.refuse(folder, "with cloud_dir moved during the boot, cloud-init would not start the roles", "set it in the image's /etc/cloud/cloud.cfg.d")
	}
}

// cloudDir is where cloud-init keeps the user-data and runcmd from one stage to the next.
const cloudDir = "/var/lib/cloud"

// stages has the keys of cloud-init's lists of modules, in order, and what rolec
// needs of each in a stock image. A snippet's list replaces the image's.
var stages = []struct {
	key   string
	stock []string
}{
	{"cloud_init_modules", []string{"bootcmd", "write_files"}},
	{"cloud_config_modules", []string{"runcmd"}},
	{"cloud_final_modules", []string{"scripts_user"}},
}

// sequences has the modules that must follow one another, and why.
var sequences = []struct{ earlier, later, reason string }{
	{"bootcmd", "write_files", "files with secrets would be written before they are closed to other users"},
	{"write_files", "scripts_user", "the roles would be started before they are written"},
	{"runcmd", "scripts_user", "the roles would not be started"},
}

// turn is a module's place in the boot. entry is nil in a list of the image's.
type turn struct {
	module string
	entry  *yaml.Node
}

func (m *merger) checkModules() {
	var turns []turn
	for _, stage := range stages {
		if list := document.Get(m.root, stage.key); list == nil || list.Kind != yaml.SequenceNode {
			for _, module := range stage.stock {
				turns = append(turns, turn{module: module})
			}
		}
		for _, entry := range m.itemsOf(stage.key) {
			m.checkFrequency(entry)
			turns = append(turns, turn{moduleOf(entry), entry})
		}
	}
	// A module runs once for an instance, so only its first turn counts.
	first := func(module string) int {
		return slices.IndexFunc(turns, func(t turn) bool { return t.module == module })
	}
	for _, stage := range stages {
		for _, module := range stage.stock {
			if first(module) < 0 {
				m.refuse(m.keyNode(stage.key), fmt.Sprintf("%s lacks %s, which rolec needs to run the roles", stage.key, module),
					"add it: this list replaces the image's own")
			}
		}
	}
	for _, sequence := range sequences {
		if earlier, later := first(sequence.earlier), first(sequence.later); later >= 0 && later < earlier {
			entry := cmp.Or(turns[later].entry, turns[earlier].entry)
			m.refuse(entry, fmt.Sprintf("with %s before %s, %s", sequence.later, sequence.earlier, sequence.reason),
				fmt.Sprintf("put %s first, or in an earlier list", sequence.earlier))
		}
	}
}

// keyNode returns a top-level key that is there.
func (m *merger) keyNode(key string) *yaml.Node {
	return m.root.Content[slices.Index(m.root.Content, document.Get(m.root, key))-1]
}

// checkFrequency looks at [NAME, FREQUENCY], of which the schema takes any list.
func (m *merger) checkFrequency(entry *yaml.Node) {
	for _, part := range entry.Content[:min(2, len(entry.Content))] {
		if entry.Kind == yaml.SequenceNode && !cloudschema.IsText(part) {
			m.refuse(part, "a module's name and frequency must be text, or cloud-init runs none of the list", "write [NAME, FREQUENCY], as in [scripts-user, always]")
		}
	}
}

// moduleOf reads NAME or [NAME, FREQUENCY], in any spelling that cloud-init takes.
func moduleOf(entry *yaml.Node) string {
	if entry.Kind == yaml.SequenceNode && len(entry.Content) > 0 {
		entry = entry.Content[0]
	}
	name := strings.ReplaceAll(strings.TrimSpace(entry.Value), "-", "_")
	return strings.TrimPrefix(strings.TrimSuffix(name, ".py"), "cc_")
}

// checkMounts looks for what would hide the files that were written just before.
func (m *merger) checkMounts() {
	const pointField, optionsField = 1, 3
	defaults := m.itemsOf("mount_default_fields")
	for _, entry := range m.itemsOf("mounts") {
		if entry.Kind != yaml.SequenceNode {
			continue
		}
		fields := slices.Concat(entry.Content, defaults[min(len(entry.Content), len(defaults)):])
		if len(fields) <= pointField || len(fields) > optionsField && isLeftAlone(fields[optionsField].Value) {
			continue
		}
		point := path.Clean(fields[pointField].Value)
		if point == "/" || !path.IsAbs(point) {
			continue // The root is mounted already.
		}
		for _, needed := range []string{node.StateDir, path.Dir(node.BootUnitPath), cloudDir} {
			if filetree.Holds(point, needed) || needed == node.StateDir && filetree.Holds(needed, point) {
				m.refuse(fields[pointField], "this mount would hide what is in "+needed+", and no role would run",
					"mount the disk at the folder that needs it, such as /var/lib/etcd, or have the image mount it")
				break
			}
		}
	}
}

// isLeftAlone reports whether a mount with these options waits to be asked for.
func isLeftAlone(options string) bool {
	all := strings.Split(options, ",")
	return slices.Contains(all, "noauto") && !slices.Contains(all, "x-systemd.automount")
}

// checkMergers knows that cloud-init merges even a lone user-data into an empty
// mapping, and is left with that if the mergers cannot do it.
func (m *merger) checkMergers(key string) {
	setting := document.Get(m.root, key)
	if setting == nil {
		return
	}
	var names []string
	for _, merger := range m.itemsOf(key) {
		if name := document.Get(merger, "name"); name != nil {
			names = append(names, name.Value)
		} else if merger.Kind == yaml.SequenceNode && len(merger.Content) > 0 {
			names = append(names, merger.Content[0].Value)
		}
	}
	if cloudschema.IsText(setting) {
		names = mergersIn(setting.Value)
	}
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return name != "dict" && name != "list" && name != "str" }):
		m.refuse(setting, "cloud-init cannot read this "+key+", and would ignore the whole user-data", `write it as in "list(append)+dict(recurse_array)+str()"`)
	case len(names) > 0 && !slices.Contains(names, "dict"):
		m.refuse(setting, "with no dict in "+key+", cloud-init would ignore the whole user-data",
			"add dict to the mergers, or remove the key: rolec joins the snippets' lists itself")
	}
}

// mergersIn returns the names in "NAME(SETTINGS)+...", and "" for a part of another form.
func mergersIn(text string) (names []string) {
	for call := range strings.SplitSeq(strings.ToLower(text), "+") {
		if call = strings.TrimSpace(call); call == "" {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(call, "m_"), "(")
		if !strings.HasSuffix(call, ")") || strings.Contains(call, "\n") {
			name = ""
		}
		names = append(names, name)
	}
	return names
}

// checkOwnFiles looks at the files that cloud-init's later stages read in the same boot.
func (m *merger) checkOwnFiles() {
	const settings, remedy = "/etc/cloud/cloud.cfg", "add defer: true, so that it counts from the next boot"
	for _, entry := range m.itemsOf(filesKey) {
		written := document.Get(entry, "path")
		if written == nil || isSet(entry, "defer") {
			continue
		}
		name, content := path.Clean(written.Value), document.Get(entry, "content")
		if name == "/etc/cloud/cloud-init.disabled" {
			m.refuse(written, "this file would stop cloud-init before it starts the roles", remedy)
		}
		if content == nil || name != settings && (path.Dir(name) != settings+".d" || path.Ext(name) != ".cfg") {
			continue
		}
		config, _ := document.ReadSnippet(ir.Snippet{YAML: content.Value}) // What is no YAML has no lists.
		for _, stage := range stages[1:] {
			list := document.Get(config, stage.key)
			isNeeded := func(entry *yaml.Node) bool { return moduleOf(entry) == stage.stock[0] }
			if list != nil && document.Get(m.root, stage.key) == nil && !slices.ContainsFunc(list.Content, isNeeded) {
				m.refuse(content, fmt.Sprintf("this file's %s lacks %s, which rolec needs to run the roles", stage.key, stage.stock[0]), remedy)
			}
		}
	}
}
