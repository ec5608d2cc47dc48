package cloudinit

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

// judge wants one problem that has the text want, or with "" none.
func judge(t *testing.T, host ir.Host, want string, snippets ...string) {
	t.Helper()
	p := withSnippets(&ir.Program{Host: host}, snippets...)
	got := irtest.Messages(readSnippets(p).problems)
	if len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0], want) {
		t.Errorf("%q on %q gives %q, want %q", snippets, host.Platform, got, want)
	}
}

func TestSnippetsMeetTheSchema(t *testing.T) {
	for snippet, want := range map[string]string{
		"runcmd:\n- echo note: ready":                       "runcmd[] must be text, a list or null, but is a mapping",
		"bootcmd: [[sleep, 5]]":                             "bootcmd[][] must be text, but is a number",
		"hostname: no":                                      "but is a boolean",
		"hostname: 1.10":                                    "but is a fraction",
		"hostname: 12:30":                                   "but is a number",
		"hostname: 2030-01-31":                              "but is a date",
		"hostname:":                                         "but is empty",
		"{hostname: y, fqdn: 1e3, timezone: 0o7}":           "",
		"package_update: 'true'":                            "must be true or false, but is text",
		"growpart: {mode: off}":                             "",
		"write_files: [{path: /a, permissions: 0644}]":      "permissions must be text",
		"write_files: [{path: /a, content: !!binary YQ==}]": "",
		"write_files: [{path: /a, mode: '0644'}]":           `does not know the key "mode" in write_files[]`,
		"users: [{name: a, snapuser: b}]":                   "cannot have both name and snapuser",
		"power_state: {mode: sleep}":                        "must be poweroff, reboot or halt",
		"ssh_authorized_keys: []":                           "cannot be empty",
		"{runcmd: [], bootcmd: [], write_files: []}":        "",
		"reporting: {a: {type: webhook}}":                   "reporting.* needs the key endpoint",
		"system_info: {a: 2030-02-31}":                      "would ignore the whole file",
		"system_info: {a: !vault b}":                        "would ignore the whole file",
		"runcmd: [[test, a, =, b]]":                         "would ignore the whole file",
	} {
		judge(t, ir.Host{}, want, snippet)
	}
	judge(t, ir.Host{}, "", "power_state: {message: bye}\npackages: []", "power_state: {mode: halt}\npackages: [vim]")
	judge(t, ir.Host{}, "vars.yml:2:1: error: ntp.servers has this item twice", "ntp: {servers: [a]}", "ntp: {servers: [a]}")
}

func TestEachPlatformHasItsOwnReleases(t *testing.T) {
	const lacks = "error: this platform's cloud-init does not have"
	for snippet, wants := range map[string][3]string{
		"write_files: [{path: /a, source: {uri: b}}]": {lacks, "", ""},
		"ssh_keys: {dsa_public: a}":                   {"", lacks, ""},
		"rh_subscription: {auto_attach: true}":        {lacks, lacks, ""},
		"apt_update: true":                            {"", "", ""},
		"write_file: []":                              {"warning: cloud-init does not know", "error: cloud-init does not know", "error: cloud-init does not know"},
	} {
		for i, platform := range []string{"debian-12", "debian-13", "ubuntu-24.04"} {
			judge(t, ir.Host{Platform: platform}, wants[i], snippet)
		}
	}
	silenced := ir.Host{Platform: "debian-13", IgnoredWarnings: []ir.IgnoredWarning{{Text: "cloud-config-key"}}}
	judge(t, silenced, "", "my_module: {a: b}")
	judge(t, silenced, "does not know the key", "ntp: {server: [a]}")
	judge(t, silenced, "does not read network settings", "network: {}")
}

func TestSnippetsCannotKeepTheRolesFromRunning(t *testing.T) {
	for snippet, want := range map[string]string{
		"cloud_final_modules: [[scripts-user, always]]":                                               "",
		"cloud_final_modules: [[cc_scripts_user.py]]":                                                 "",
		"cloud_final_modules: []":                                                                     "cloud_final_modules lacks scripts_user",
		"cloud_config_modules: [ntp]":                                                                 "cloud_config_modules lacks runcmd",
		"cloud_init_modules: [write-files]":                                                           "cloud_init_modules lacks bootcmd",
		"cloud_init_modules: [bootcmd, write_files_deferred]":                                         "cloud_init_modules lacks write_files",
		"cloud_init_modules: [write_files, bootcmd]":                                                  "with write_files before bootcmd",
		"cloud_config_modules: [scripts-user, runcmd]":                                                "with scripts_user before runcmd",
		"{cloud_config_modules: [], cloud_final_modules: [runcmd, scripts-user]}":                     "",
		"{cloud_init_modules: [bootcmd], cloud_final_modules: [scripts_user, write_files]}":           "with scripts_user before write_files",
		"cloud_final_modules: [scripts_user, [ssh, 1]]":                                               "must be text",
		"write_files: [{path: /etc/cloud/cloud-init.disabled}]":                                       "would stop cloud-init",
		"write_files: [{path: /etc/cloud/cloud-init.disabled, defer: yes}]":                           "",
		"write_files: [{path: /etc/cloud/cloud.cfg.d/a.cfg, content: 'cloud_final_modules: [ssh]'}]":  "this file's cloud_final_modules lacks",
		"write_files: [{path: /etc/cloud/cloud.cfg.d/a.cfg, content: 'network: {config: disabled}'}]": "",
		"merge_how: [[dict, replace], [list]]":                                                        "",
		"launch-index: 0":                                                                             "launch-index would",
		"mounts: [[sdb, /var/]]":                                                                      "hide what is in /var/lib/rolec",
		"mounts: [[sdb, /var/lib/rolec/preload]]":                                                     "hide what is in /var/lib/rolec",
		"mounts: [[sdb, /etc/systemd]]":                                                               "hide what is in /etc/systemd/system",
		"mounts: [[sdb, /var/lib/cloud]]":                                                             "hide what is in /var/lib/cloud",
		"mounts: [[sdb, /var, ext4, 'noauto,ro']]":                                                    "",
		"mounts: [[sdb, /var/lib/etcd], [sda, /], [swap]]":                                            "",
		"{mounts: [[sdb]], mount_default_fields: [~, /var, a, b, c, d]}":                              "hide what is in",
		"merge_how: list(append)+dict(recurse_array)+str()":                                           "",
		"merge_how: list(append)":                                                                     "with no dict in merge_how",
		"merge_type: [{name: list, settings: [append]}]":                                              "with no dict in merge_type",
		"merge_how: dict":                                    "cannot read this merge_how",
		"merge_how: dict()+lists()":                          "cannot read this merge_how",
		"system_info: {paths: {cloud_dir: /srv/cloud}}":      "with cloud_dir moved",
		"system_info: {paths: {cloud_dir: /var/lib/cloud/}}": "",
	} {
		judge(t, ir.Host{}, want, snippet)
	}
}
