// Package config reads what Ansible takes from outside the playbook: the
// project's ansible.cfg, and extra variables from the command line.
package config

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Config is the settings that rolec honours.
type Config struct {
	// Inventory lists the sources to read when none is given.
	Inventory []string
	// RolesPath and CollectionsPath are Ansible's usual folders, unless set.
	// A folder of CollectionsPath holds ansible_collections.
	RolesPath, CollectionsPath []project.Path
	// VaultPasswordFile is relative to the project, or absolute, or empty.
	VaultPasswordFile string
	// ForceHandlers and Become are the defaults of those keywords.
	ForceHandlers, Become bool
	// These are the defaults of a rollout's connections.
	RemoteUser, RemotePort, PrivateKeyFile string
}

// fixed lists the settings that change what a playbook does, and that rolec has
// only at Ansible's default. The rest concern connections and output, or can
// only make Ansible refuse what rolec accepts, or the reverse.
var fixed = []struct {
	section, name string
	allowed       []string
	hint          string
}{
	{"defaults", "hash_behaviour", []string{"replace"}, "merge dictionaries with the combine filter"},
	{"defaults", "ansible_managed", []string{"Ansible managed"}, "set the variable ansible_managed in group_vars/all"},
	{"defaults", "private_role_vars", []string{"false"}, "use include_role, whose variables are private"},
	{"defaults", "jinja2_extensions", nil, "remove it; in place of {% do x %}, write {% set _ = x %}"},
	{"defaults", "executable", []string{"/bin/sh"}, "give the shell module's executable option"},
	{"defaults", "no_log", []string{"false"}, "set no_log on the plays"},
	{"defaults", "null_representation", nil, "use the default filter"},
	{"defaults", "task_timeout", []string{"0"}, "run the command under timeout(1)"},
	{"defaults", "force_valid_group_names", []string{"never", "ignore"}, "rename the groups"},
	{"defaults", "playbook_vars_root", []string{"top"}, "move group_vars and host_vars beside the first playbook"},
	{"defaults", "precedence", nil, "order groups with ansible_group_priority"},
	{"defaults", "vars_plugins_enabled", []string{"host_group_vars", "ansible.builtin.host_group_vars"}, "put the variables in group_vars or host_vars"},
	{"defaults", "yaml_valid_extensions", nil, "end the files' names with .yml, .yaml or .json"},
	{"defaults", "inventory_ignore_extensions", nil, nameTheFiles},
	{"defaults", "inventory_ignore_patterns", nil, nameTheFiles},
	{"inventory", "ignore_extensions", nil, nameTheFiles},
	{"inventory", "ignore_patterns", nil, nameTheFiles},
	{"privilege_escalation", "become_user", []string{"root"}, "set become_user on the plays"},
	{"tags", "run", nil, "give --tags"},
	{"tags", "skip", nil, "give --skip-tags"},
}

const nameTheFiles = "remove it, and name the inventory's files one by one"

// Load reads ansible.cfg in root, if there is one. The Config can be used even
// if there are errors.
func Load(root project.Path) (*Config, diag.List) {
	file := readFile(root.Join("ansible.cfg"))
	for _, rule := range fixed {
		if given, ok := file.get(rule.section, rule.name); ok && !given.isOneOf(rule.allowed) {
			file.report(diag.Errorf(given.pos, "rolec does not support %s = %s", rule.name, given.text).WithHint("%s", rule.hint))
		}
	}
	home := file.text("home", "~/.ansible")
	config := &Config{
		Inventory:         paths(root, file.text("inventory", ""), ","),
		VaultPasswordFile: Expand(root, file.text("vault_password_file", "")),
		ForceHandlers:     file.boolean("defaults", "force_handlers"),
		Become:            file.boolean("privilege_escalation", "become"),
		RemoteUser:        file.text("remote_user", ""),
		RemotePort:        file.text("remote_port", ""),
		PrivateKeyFile:    file.text("private_key_file", ""),
	}
	for _, dir := range paths(root, file.text("roles_path", home+"/roles:/usr/share/ansible/roles:/etc/ansible/roles"), ":") {
		config.RolesPath = append(config.RolesPath, root.Join(dir))
	}
	collections := file.text("collections_paths", home+"/collections:/usr/share/ansible/collections") // the older spelling
	for _, dir := range paths(root, file.text("collections_path", collections), ":") {
		folder := root.Join(dir)
		if folder.Base() == "ansible_collections" {
			folder = folder.Dir()
		}
		config.CollectionsPath = append(config.CollectionsPath, folder)
	}
	return config, file.problems
}

func (s setting) isOneOf(allowed []string) bool {
	if on, err := value.Boolean(value.String(s.text)); err == nil && !on && slices.Contains(allowed, "false") {
		return true
	}
	return s.text == "" && allowed == nil || slices.Contains(allowed, s.text)
}

func paths(root project.Path, list, separator string) []string {
	var found []string
	for entry := range strings.SplitSeq(list, separator) {
		if entry = strings.TrimSpace(entry); entry != "" {
			found = append(found, Expand(root, entry))
		}
	}
	return found
}

// Expand replaces a leading ~, and the environment variables that are set. A
// confined project learns nothing of either.
func Expand(root project.Path, name string) string {
	if root.IsConfined() {
		return name
	}
	name = os.Expand(name, func(variable string) string {
		if text, set := os.LookupEnv(variable); set {
			return text
		}
		return "$" + variable
	})
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return path.Join(home, name[1:])
	}
	return name
}
