package config

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// setting is a row of the table.
type setting struct {
	// names are its keys, as section.key, and then its variables. The last that is set wins.
	names string
	// fallback is its default.
	fallback string
	// matters is when its errors and warnings count.
	matters Occasion
	// shapes says that it changes what is compiled, and so should come from the project.
	shapes bool
	apply  func(*Config, *given)
}

// table has each setting of ansible-core 2.20, and of its plugins for ssh, sudo, sh, inventories,
// variables and lookups, that can matter. harmless_test.go has all the others.
var table = []setting{
	// Where things are.
	read("defaults.home ANSIBLE_HOME", "~/.ansible", always, func(c *Config, g *given) { c.home = g.path(g.text().Text) }),
	shaping("defaults.inventory ANSIBLE_INVENTORY", "", func(c *Config, g *given) { c.Inventory = g.paths(",") }).on(UsingInventory),
	shaping("defaults.roles_path ANSIBLE_ROLES_PATH", "/usr/share/ansible/roles:/etc/ansible/roles",
		func(c *Config, g *given) { c.RolesPath = g.searchPath(c.home, "roles") }).on(UsingRolesPath),
	shaping("defaults.collections_path ANSIBLE_COLLECTIONS_PATH", "/usr/share/ansible/collections", readCollectionsPath).on(UsingCollectionsPath),
	read("defaults.library ANSIBLE_LIBRARY", "/usr/share/ansible/plugins/modules", always,
		func(c *Config, g *given) { c.ModulePath = g.searchPath(c.home, "plugins/modules") }),
	read("defaults.action_plugins ANSIBLE_ACTION_PLUGINS", "/usr/share/ansible/plugins/action", always,
		func(c *Config, g *given) { c.ActionPath = g.searchPath(c.home, "plugins/action") }),
	read("defaults.module_utils ANSIBLE_MODULE_UTILS", "/usr/share/ansible/plugins/module_utils", always,
		func(c *Config, g *given) { c.ModuleUtilsPath = g.searchPath(c.home, "plugins/module_utils") }),
	read("defaults.collections_scan_sys_path ANSIBLE_COLLECTIONS_SCAN_SYS_PATH", "true", UsingCollectionsPath, func(c *Config, g *given) { c.ScansSites = g.boolean() }),
	read("defaults.network_group_modules ANSIBLE_NETWORK_GROUP_MODULES",
		"eos,nxos,ios,iosxr,junos,enos,ce,vyos,sros,dellos9,dellos10,dellos6,asa,aruba,aireos,bigip,bigiq,ironware,onyx,netconf,exos,voss,slxos", always,
		func(c *Config, g *given) { c.NetworkPlatforms = g.list() }),
	read("defaults.module_ignore_exts ANSIBLE_MODULE_IGNORE_EXTS", ".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.yaml,.yml,.ini", always,
		func(c *Config, g *given) { c.NotModules = g.list() }),
	read("defaults.vars_plugins ANSIBLE_VARS_PLUGINS", "/usr/share/ansible/plugins/vars", always,
		func(c *Config, g *given) { c.VarsPluginPath = g.searchPath(c.home, "plugins/vars") }),
	read("defaults.filter_plugins ANSIBLE_FILTER_PLUGINS", "/usr/share/ansible/plugins/filter", always,
		func(c *Config, g *given) { c.FilterPath = g.searchPath(c.home, "plugins/filter") }),
	read("defaults.test_plugins ANSIBLE_TEST_PLUGINS", "/usr/share/ansible/plugins/test", always,
		func(c *Config, g *given) { c.TestPath = g.searchPath(c.home, "plugins/test") }),
	read("defaults.lookup_plugins ANSIBLE_LOOKUP_PLUGINS", "/usr/share/ansible/plugins/lookup", always,
		func(c *Config, g *given) { c.LookupPath = g.searchPath(c.home, "plugins/lookup") }),
	read("defaults.inventory_plugins ANSIBLE_INVENTORY_PLUGINS", "/usr/share/ansible/plugins/inventory", always,
		func(c *Config, g *given) { c.InventoryPluginPath = g.searchPath(c.home, "plugins/inventory") }),
	read("defaults.vault_identity ANSIBLE_VAULT_IDENTITY", "default", always, func(c *Config, g *given) { c.VaultID = g.text().Text }),
	read("defaults.vault_identity_list ANSIBLE_VAULT_IDENTITY_LIST", "", always, readVaultIdentities),
	read("defaults.vault_password_file ANSIBLE_VAULT_PASSWORD_FILE", "", always, readVaultPasswordFile),

	// The inventory.
	read("inventory.enable_plugins ANSIBLE_INVENTORY_ENABLED", "host_list,script,auto,yaml,ini,toml", always, func(c *Config, g *given) { c.Formats = g.Text }),
	shaping("defaults.inventory_ignore_extensions inventory.ignore_extensions ANSIBLE_INVENTORY_IGNORE", ".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry",
		func(c *Config, g *given) { c.IgnoredEndings = g.list() }),
	shaping("defaults.inventory_ignore_patterns inventory.ignore_patterns ANSIBLE_INVENTORY_IGNORE_REGEX", "", readIgnoredPatterns),
	shaping("defaults.yaml_valid_extensions ANSIBLE_YAML_FILENAME_EXT", ".yml,.yaml,.json", func(c *Config, g *given) { c.VarsExtensions = g.list() }),
	shaping("defaults.yaml_valid_extensions inventory_plugin_yaml.yaml_valid_extensions ANSIBLE_YAML_FILENAME_EXT ANSIBLE_INVENTORY_PLUGIN_EXTS", ".yml,.yaml,.json",
		func(c *Config, g *given) { c.SourceExtensions = g.list() }),
	shaping("defaults.vars_plugins_enabled ANSIBLE_VARS_ENABLED", "host_group_vars", readVarsPlugins),
	shaping("defaults.precedence ANSIBLE_PRECEDENCE",
		"all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play", readPrecedence),
	strictness("inventory.host_pattern_mismatch ANSIBLE_HOST_PATTERN_MISMATCH", "warning", "unknown-host"),
	refused("defaults.force_valid_group_names ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS", NamingGroupOddly,
		"name the groups with letters, digits and _ alone", "never", "ignore"),
	refused("defaults.playbook_vars_root ANSIBLE_PLAYBOOK_VARS_ROOT", ImportingFromAfar, "remove it, and keep group_vars and host_vars beside the inventory", "top"),
	refused("defaults.run_vars_plugins ANSIBLE_RUN_VARS_PLUGINS", ReadingVarsFolder, "remove it", "demand"),
	refused("vars_host_group_vars.stage ANSIBLE_VARS_PLUGIN_STAGE", ReadingVarsFolder, "remove it", "", "all", "task"),

	// The lookup url.
	ofURLLookup("agent", "http_agent"),
	ofURLLookup("ca_path", "ca_path"),
	ofURLLookup("ciphers", "ciphers"),
	ofURLLookup("follow_redirects", "follow_redirects"),
	ofURLLookup("force", "force"),
	ofURLLookup("force_basic_auth", "force_basic_auth"),
	ofURLLookup("timeout", "timeout"),
	ofURLLookup("unix_socket", "unix_socket"),
	ofURLLookup("unredirected_headers", "unredirected_headers"),
	ofURLLookup("use_gssapi", "use_gssapi"),
	ofURLLookup("use_netrc", "use_netrc"),

	// Variables and facts.
	shaping("defaults.hash_behaviour ANSIBLE_HASH_BEHAVIOUR", "replace", func(c *Config, g *given) { c.MergesMappings = g.choice("replace", "merge") == "merge" }),
	shaping("defaults.private_role_vars ANSIBLE_PRIVATE_ROLE_VARS", "false", func(c *Config, g *given) { c.PrivateRoles = g.boolean() }),
	shaping("defaults.ansible_managed", "Ansible managed", func(c *Config, g *given) { c.Managed = g.text() }),
	shaping("defaults.gathering ANSIBLE_GATHERING", "implicit", func(c *Config, g *given) { c.Gathering = Gathering(g.choice("implicit", "explicit", "smart")) }),
	shaping("defaults.inject_facts_as_vars ANSIBLE_INJECT_FACT_VARS", "true", func(c *Config, g *given) { c.InjectsFacts = g.boolean() }),
	read("defaults.interpreter_python ANSIBLE_PYTHON_INTERPRETER", "auto", always, func(c *Config, g *given) { c.Python = g.text() }),
	strictness("defaults.duplicate_dict_key ANSIBLE_DUPLICATE_YAML_DICT_KEY", "warn", "duplicate-key"),
	refused("defaults.facts_modules ANSIBLE_FACTS_MODULES", GatheringFacts, "remove it, and run those modules as tasks", "smart", "setup"),
	refused("defaults.fact_caching ANSIBLE_CACHE_PLUGIN", MissingFact, "a play reads facts that only an earlier run could have left: gather them first", "memory"),

	// Tasks.
	shaping("tags.run ANSIBLE_RUN_TAGS", "all", readTags),
	shaping("tags.skip ANSIBLE_SKIP_TAGS", "", func(c *Config, g *given) { c.SkipTags = g.list() }),
	shaping("defaults.force_handlers ANSIBLE_FORCE_HANDLERS", "false", func(c *Config, g *given) { c.ForceHandlers = g.boolean() }),
	read("defaults.error_on_missing_handler ANSIBLE_ERROR_ON_MISSING_HANDLER", "true", always, func(c *Config, g *given) { c.NeedsHandlers = g.boolean() }),
	shaping("defaults.executable ANSIBLE_EXECUTABLE", "/bin/sh", func(c *Config, g *given) { c.Shell = g.text() }),
	shaping("defaults.no_log ANSIBLE_NO_LOG", "false", flagKeyword("no_log")),
	shaping("privilege_escalation.become ANSIBLE_BECOME", "false", flagKeyword("become")),
	shaping("privilege_escalation.become_user sudo_become_plugin.user ANSIBLE_BECOME_USER ANSIBLE_SUDO_USER", "root", textKeyword("become_user")),
	refused("privilege_escalation.become_flags sudo_become_plugin.flags ANSIBLE_BECOME_FLAGS ANSIBLE_SUDO_FLAGS", Becoming,
		"remove it, and set what the commands need with environment", "", "-H -S -n", "-H -S", "-H -n", "-H"),
	refused("sudo_become_plugin.chdir ANSIBLE_SUDO_CHDIR", Becoming, "give the commands the option chdir", ""),
	shaping("defaults.task_timeout ANSIBLE_TASK_TIMEOUT", "0", textKeyword("timeout")),
	shaping("defaults.poll_interval ANSIBLE_POLL_INTERVAL", "15", func(c *Config, g *given) { c.PollSeconds = g.seconds() }),
	refused("selinux.special_context_filesystems ANSIBLE_SELINUX_SPECIAL_FS", Labelling,
		"remove it, and set no SELinux labels on those file systems", "fuse,nfs,vboxsf,ramfs,9p,vfat"),

	// Rollouts.
	read("defaults.any_errors_fatal ANSIBLE_ANY_ERRORS_FATAL", "false", Connecting, flagKeyword("any_errors_fatal")),
	read("defaults.forks ANSIBLE_FORKS", "", Connecting, func(c *Config, g *given) { c.Forks = g.count() }),
	read("privilege_escalation.become_method ANSIBLE_BECOME_METHOD", "sudo", Connecting, textKeyword("become_method")),
	read("defaults.remote_user ANSIBLE_REMOTE_USER", "", Connecting, textKeyword("remote_user")),
	read("defaults.remote_port ANSIBLE_REMOTE_PORT", "", Connecting, readPort),
	read("defaults.transport ANSIBLE_TRANSPORT", "ssh", Connecting, func(c *Config, g *given) { c.Transport = g.text() }),
	read("defaults.private_key_file ANSIBLE_PRIVATE_KEY_FILE", "", Connecting, readKeyFile),
	read("defaults.host_key_checking ssh_connection.host_key_checking ANSIBLE_HOST_KEY_CHECKING ANSIBLE_SSH_HOST_KEY_CHECKING", "true", Connecting,
		func(c *Config, g *given) { c.ChecksHostKeys = g.boolean() }),
	read("defaults.timeout ssh_connection.timeout ANSIBLE_TIMEOUT ANSIBLE_SSH_TIMEOUT", "", Connecting, func(c *Config, g *given) { c.Timeout = g.text() }),
	read("ssh_connection.ssh_args ANSIBLE_SSH_ARGS", "", Connecting, func(c *Config, g *given) { c.SSHArgs = g.text() }),
	read("ssh_connection.ssh_common_args ANSIBLE_SSH_COMMON_ARGS", "", Connecting, func(c *Config, g *given) { c.CommonArgs = g.text() }),
	read("ssh_connection.ssh_extra_args ANSIBLE_SSH_EXTRA_ARGS", "", Connecting, func(c *Config, g *given) { c.ExtraSSHArgs = g.text() }),
	refused("ssh_connection.ssh_executable ANSIBLE_SSH_EXECUTABLE", Connecting, "put that program first in PATH, by the name ssh", "ssh", "/usr/bin/ssh"),
	refused("ssh_connection.pkcs11_provider ANSIBLE_PKCS11_PROVIDER", Connecting, "add the token to your agent, with ssh-add -s", ""),
	refused("ANSIBLE_PRIVATE_KEY", Connecting, "add the key to your agent, or name its file in private_key_file", ""),
}

// read is a setting that is honoured, and leaves a build's bytes as they are.
func read(names, fallback string, matters Occasion, apply func(*Config, *given)) setting {
	return setting{names: names, fallback: fallback, matters: matters, apply: apply}
}

// ofURLLookup is the default of one of that lookup's options.
func ofURLLookup(key, option string) setting {
	variable := "ANSIBLE_LOOKUP_URL_" + strings.ToUpper(strings.Replace(key, "unredirected", "unredir", 1))
	return read("url_lookup."+key+" "+variable, "", always, func(c *Config, g *given) {
		if g.isSet() {
			c.URLLookup[option] = g.text().Text
		}
	})
}

// shaping is a setting that is honoured, and changes what is compiled.
func shaping(names, fallback string, apply func(*Config, *given)) setting {
	return setting{names: names, fallback: fallback, shapes: true, apply: apply}
}

func (s setting) on(matters Occasion) setting {
	s.matters = matters
	return s
}

// refused is a setting that rolec has only at the allowed values, of which the first is the default.
func refused(names string, matters Occasion, remedy string, allowed ...string) setting {
	return read(names, allowed[0], matters, func(_ *Config, g *given) {
		items := slices.Sorted(slices.Values(g.text().Plugins()))
		if len(items) > 0 && !slices.ContainsFunc(allowed, func(text string) bool { return slices.Equal(items, slices.Sorted(slices.Values(splitList(text)))) }) {
			g.refuse(remedy)
		}
	})
}

func (g *given) refuse(remedy string) {
	g.problems.Add(diag.Errorf(g.Pos, "rolec does not support this value of %s", g.name).Because(diag.Unsupported).WithHint("%s", remedy))
}

// strictness is a setting that makes an error of a warning, or silences it.
func strictness(names, fallback, warning string) setting {
	return read(names, fallback, always, func(c *Config, g *given) { c.strictness[warning] = g.choice(fallback, "error", "ignore") })
}

// flagKeyword and textKeyword make a setting the default of a keyword.
func flagKeyword(keyword string) func(*Config, *given) {
	return func(c *Config, g *given) {
		if g.boolean() {
			c.Keywords[keyword] = yaml.FromValue(value.Bool(true), g.Pos)
		}
	}
}

func textKeyword(keyword string) func(*Config, *given) {
	return func(c *Config, g *given) {
		if text := g.text().Text; g.isSet() && text != "" {
			c.Keywords[keyword] = yaml.FromValue(value.String(text), g.Pos)
		}
	}
}
