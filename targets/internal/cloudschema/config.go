package cloudschema

import (
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"
)

// cloudConfig is made on first use, so a build with no snippet does not pay for
// it. Deprecated keys are in it. The forms of URLs and host names are not, as
// cloud-init checks those only where optional libraries are installed.
var cloudConfig = sync.OnceValue(func() shape {
	return record(stages(), commandsAndFiles(), accounts(), ssh(), machine(), disks(), packages(), repositories(), agents(), subscriptions(), reports())
})

var (
	texts       = listOf(text)
	someTexts   = texts.filled()
	uniqueTexts = texts.unique()
	anyList     = listOf(anything)
	anyMapping  = record().open()
	// command is a line for the shell, or a list of arguments.
	command = either(text, texts)
)

// stages are the keys that steer cloud-init itself.
func stages() fields {
	spelled := func(names string) shape { return word(names + " " + strings.ReplaceAll(names, "_", "-")) }
	module := either(
		spelled(`ansible apk_configure apt_configure apt_pipelining bootcmd byobu ca_certs chef disable_ec2_metadata disk_setup fan
			final_message growpart grub_dpkg install_hotplug keyboard keys_to_console landscape locale lxd mcollective mounts ntp
			package_update_upgrade_install phone_home power_state_change puppet reset_rmc resizefs resolv_conf rh_subscription rsyslog
			runcmd salt_minion scripts_per_boot scripts_per_instance scripts_per_once scripts_user scripts_vendor seed_random
			set_hostname set_passwords snap spacewalk ssh ssh_authkey_fingerprints ssh_import_id timezone ubuntu_advantage
			ubuntu_autoinstall ubuntu_drivers update_etc_hosts update_hostname users_groups wireguard write_files write_files_deferred
			yum_add_repo zypper_add_repo`),
		spelled("migrator refresh_rmc_and_interface rightscale_userdata").onlyIn22(), word("ubuntu_pro").since(v25), word("raspberry_pi").since(v26))
	for i := range module.choices {
		module.choices[i].name = "the name of one of cloud-init's modules"
	}
	merger := record(fields{
		"name":     word("list dict str"),
		"settings": listOf(word("allow_delete no_replace replace append prepend recurse_dict recurse_list recurse_array recurse_str")),
	}).needs("name", "settings")
	modules := listOf(either(module, anyList).hint("check the spelling; write a module of your own as [NAME, FREQUENCY]"))
	return fields{
		"cloud_init_modules cloud_config_modules cloud_final_modules": modules,

		"merge_how merge_type": either(text, listOf(merger).filled(), listOf(either(merger, someTexts)).onlyIn22()),
		"launch-index":         integer,
		"system_info":          anyMapping,
		"version":              anything,
		"migrate":              either(boolean, anything.since(v25)),
		"manual_cache_clean":   anything.onlyIn22(),
		"vendor_data":          record(fields{"enabled": either(boolean, text), "prefix": either(text, listOf(either(text, integer)))}),
		"updates":              record(fields{"network": record(fields{"when": listOf(word("boot-new-instance boot-legacy boot hotplug"))}).needs("when")}),
		"autoinstall":          record(fields{"version": integer}).open().needs("version"),
	}
}

func commandsAndFiles() fields {
	return fields{
		"bootcmd": listOf(command).filled(),
		"runcmd":  listOf(either(command, null)).filled(),
		"write_files": listOf(record(fields{
			"path content owner": text,
			"permissions":        text.hint("write them in octal and in quotes, as in '0644'"),
			"append defer":       boolean,
			"encoding":           word("b64 base64 gz gzip gz+b64 gz+base64 gzip+b64 gzip+base64 text/plain"),
			"source":             record(fields{"uri": text, "headers": record().others(text)}).needs("uri").since(v25),
		}).needs("path")).filled(),
	}
}

func accounts() fields {
	day := shape{kinds: textKind, name: "a date in quotes, as in '2030-01-31'", test: func(n *yaml.Node) bool {
		_, err := time.Parse(time.DateOnly, n.Value)
		return err == nil
	}}
	user := record(fields{
		"name snapuser gecos homedir shell inactive primary_group selinux_user": text,
		"passwd hashed_passwd plain_text_passwd":                                text,
		"lock_passwd lock-passwd system create_groups ssh_redirect_user":        boolean,
		"no_create_home no_log_init no_user_group":                              boolean,
		"ssh_authorized_keys ssh_import_id":                                     someTexts,
	}, fields{
		"hashed-passwd plain-text-passwd primary-group selinux-user":               text.since(v25),
		"no-create-home no-log-init no-user-group create-groups ssh-redirect-user": boolean.since(v25),
		"doas ssh-authorized-keys ssh-import-id":                                   someTexts.since(v25),
	}, fields{
		"uid":        either(integer, text),
		"expiredate": day,
		"groups":     either(text, someTexts, table(null)),
		"sudo":       either(text, boolean, null, listOf(either(text, null)).since(v25)),
	}).needs("name snapuser").apart("name snapuser")
	users := listOf(either(text, texts, user))
	members := table(either(text, someTexts))
	password := either(
		record(fields{"name password": text, "type": word("hash text")}).needs("name", "password"),
		record(fields{"name": text, "type": word("RANDOM")}).needs("name", "type"))
	return fields{
		"user":     either(text, user),
		"users":    either(text, users.filled(), users.since(v25), anyMapping),
		"groups":   either(text, members, listOf(either(text, members)).filled()),
		"password": text,
		"chpasswd": record(fields{
			"expire": boolean,
			"users":  listOf(password),
			"list":   either(text, listOf(textLike(`.+:.+`, "NAME:PASSWORD")).filled()),
		}),
	}
}

func ssh() fields {
	return fields{
		"ssh_deletekeys ssh_quiet_keygen disable_root allow_public_ssh_keys no_ssh_fingerprints": boolean,

		"ssh_key_console_blacklist ssh_fp_console_blacklist": uniqueTexts,

		"disable_root_opts authkey_hash": text,
		"ssh_authorized_keys":            someTexts,
		"ssh_import_id":                  texts,
		"ssh_pwauth":                     either(boolean, text),
		"ssh_genkeytypes":                listOf(either(word("dsa").onlyIn22(), word("ecdsa ed25519 rsa"))).filled(),
		"ssh_publish_hostkeys":           record(fields{"enabled": boolean, "blacklist": texts}),
		"ssh":                            record(fields{"emit_keys_to_console": boolean}).needs("emit_keys_to_console"),
		"ssh_keys": record(hostKeys("rsa", text), hostKeys("ecdsa", text), hostKeys("ed25519", text),
			hostKeys("dsa", text.onlyIn22())),
	}
}

func hostKeys(algorithm string, value shape) fields {
	return fields{algorithm + "_private": value, algorithm + "_public": value, algorithm + "_certificate": value}
}

func machine() fields {
	return fields{
		"preserve_hostname prefer_fqdn_over_hostname manage_resolv_conf disable_ec2_metadata": boolean,

		"hostname fqdn timezone locale_configfile": text,

		"create_hostname_file": boolean.since(v25),
		"manage_etc_hosts":     either(boolean, word("localhost template")),
		"locale":               either(text, boolean.since(v25)),
		"keyboard":             record(fields{"layout model variant options": text}).needs("layout"),
		"resolv_conf":          record(fields{"nameservers searchdomains sortlist": anyList, "domain": text, "options": anyMapping}),
		"ca_certs ca-certs":    record(fields{"remove_defaults remove-defaults": boolean, "trusted": someTexts}).filled(),
		"byobu_by_default":     word("enable disable user system enable-user disable-user enable-system disable-system"),
		"fan":                  record(fields{"config config_path": text}).needs("config"),
		"random_seed": record(fields{
			"file data": text, "encoding": word("raw b64 base64 gz gzip"), "command": texts, "command_required": boolean,
		}),
		"ntp": either(null, record(fields{
			"enabled": boolean, "ntp_client": text, "pools servers": uniqueTexts, "peers allow": uniqueTexts.since(v25),
			"config": record(fields{"confpath check_exe service_name template": text, "packages": uniqueTexts}).filled(),
		})),
		"wireguard": either(null, record(fields{
			"interfaces": listOf(record(fields{"name config_path content": text})).filled(), "readinessprobe": uniqueTexts,
		}).needs("interfaces")),
		"power_state": record(fields{
			"mode": word("poweroff reboot halt"), "message": text, "timeout": integer, "condition": either(boolean, text, anyList),
			"delay": either(integerFrom(0), textLike(`now|\+?[0-9]+`, "now")),
		}).needs("mode"),
		"grub-dpkg": anyMapping,
		"grub_dpkg": record(fields{
			"enabled": boolean, "grub-pc/install_devices": text, "grub-efi/install_devices": text.since(v25),
			"grub-pc/install_devices_empty": either(boolean, text),
		}),
		"rpi": record(fields{"enable_usb_gadget": boolean, "interfaces": record(fields{
			"spi i2c onewire": boolean, "serial": either(boolean, record(fields{"console hardware": boolean}).open()),
		}).open()}).open().since(v26),
	}
}

func disks() fields {
	size := either(integer, textLike(`[0-9]*\.?[0-9]+[BKMGT]`, "a size such as 2G"))
	partition := either(integer, listOf(either(integer, text.since(v25))).sized(2, 2))
	return fields{
		"device_aliases":       table(text),
		"mounts":               listOf(texts.sized(1, 6)).filled(),
		"mount_default_fields": listOf(either(text, null)).sized(6, 6),
		"swap":                 record(fields{"filename": text, "size": either(size, word("auto")), "maxsize": size}),
		"resize_rootfs":        either(boolean, word("noblock")),
		"growpart":             record(fields{"mode": either(word("auto growpart gpart off"), no), "devices": texts, "ignore_growroot_disabled": boolean}),
		"disk_setup": table(record(fields{
			"table_type": word("mbr gpt"), "overwrite": boolean, "layout": either(boolean, word("remove"), listOf(partition)),
		})),
		"fs_setup": listOf(record(fields{
			"device label filesystem replace_fs": text, "overwrite": boolean, "cmd extra_opts": command,
			"partition": word("auto any none").hint("cloud-init's schema takes no number here: remove the key, and name the partition in device, as in /dev/sdb1"),
		})),
	}
}

func packages() fields {
	one := either(text, texts.sized(2, 2))
	return fields{
		"package_update package_upgrade package_reboot_if_required apt_update apt_upgrade apt_reboot_if_required": boolean,

		"packages": listOf(either(one, record(fields{"apt snap": listOf(one)}).since(v25))).filled(),
		"drivers":  record(fields{"nvidia": record(fields{"license-accepted": boolean, "version": text}).needs("license-accepted")}),
		"snap": record(fields{
			"assertions": either(someTexts.unique(), record().others(text).filled()),
			"commands":   either(listOf(command).filled(), record().others(command).filled()),
		}).filled(),
	}
}

func repositories() fields {
	mirror := record(fields{"arches search": someTexts, "uri key keyid keyserver": text, "search_dns": boolean}).needs("arches")
	yum := record(fields{"name baseurl": text, "metalink mirrorlist": text.since(v25), "enabled": boolean}).
		others(either(text, integer, boolean)).named(textLike(`\w+`, "letters, digits and _"))
	return fields{
		"apt_pipelining": either(boolean, integer, word("os none unchanged")),
		"apt": record(fields{
			"conf sources_list add_apt_repo_match proxy http_proxy https_proxy ftp_proxy": text,

			"preserve_sources_list generate_mirrorlists": boolean,

			"primary security":   listOf(mirror).filled(),
			"disable_suites":     someTexts.unique(),
			"debconf_selections": table(text).filled(),
			"sources":            table(record(fields{"source filename key keyid keyserver": text, "append": boolean}).filled()),
		}).filled(),
		"yum_repo_dir": text,
		"yum_repos": table(either(yum.needs("baseurl").onlyIn22(), yum.needs("baseurl metalink mirrorlist").since(v25))).
			named(textLike(`[ -_a-z]+`, "a name in ASCII")).filled(),
		"zypper": record(fields{
			"config": anyMapping, "repos": listOf(record(fields{"id baseurl": text}).open().needs("id", "baseurl")).filled(),
		}).open().filled(),
		"apk_repos": record(fields{
			"preserve_repositories": boolean, "local_repo_base_url": text,
			"alpine_repo": either(null, record(fields{"version base_url": text, "community_enabled testing_enabled": boolean}).needs("version")),
		}).filled(),
	}
}

// agents are the other programs that cloud-init can set up.
func agents() fields {
	return fields{
		"ansible": ansible(),
		"chef": record(fields{
			`client_key encrypted_data_bag_secret environment file_backup_path file_cache_path firstboot_path json_attribs log_level
			log_location node_name omnibus_url omnibus_version pid_file server_url ssl_verify_mode validation_cert validation_key
			validation_name`: text,
			"exec force_install show_time": boolean, "omnibus_url_retries": integer, "config_path": text.since(v25),
			"directories": someTexts.unique(), "run_list": texts, "initial_attributes": anyMapping,
			"install_type": word("packages gems omnibus"),
			"chef_license": either(text.onlyIn22(), word("accept accept-silent accept-no-persist")),
		}).filled(),
		"puppet": record(fields{
			"version collection package_name aio_install_url conf_file ssl_dir csr_attributes_path": text,

			"install cleanup exec start_service": boolean, "install_type": word("packages aio"), "exec_args": texts,
			"conf":           record(fields{"main server agent user": anyMapping, "ca_cert": text}),
			"csr_attributes": record(fields{"custom_attributes extension_requests": anyMapping}),
		}),
		"salt_minion": record(fields{"pkg_name service_name config_dir pki_dir public_key private_key": text, "conf grains": anyMapping}),
		"mcollective": record(fields{"conf": table(either(text, integer, boolean)).with(fields{"public-cert private-cert": text})}),
		"lxd": record(fields{
			"preseed": text,
			"init": record(fields{
				"network_address storage_create_device storage_pool trust_password": text,

				"network_port storage_create_loop": integer, "storage_backend": word("zfs dir lvm btrfs"),
			}),
			"bridge": record(fields{
				"name domain ipv4_address ipv4_dhcp_first ipv4_dhcp_last ipv6_address": text,

				"ipv4_netmask ipv4_dhcp_leases ipv6_netmask": integer, "ipv4_nat ipv6_nat": boolean,
				"mode": word("none existing new"), "mtu": integerFrom(-1),
			}).needs("mode"),
		}).filled(),
	}
}

func ansible() shape {
	common := fields{
		`playbook_name connection module_name module_path private_key scp_extra_args sftp_extra_args sleep tags skip_tags vault_id
		vault_password_file`: text,
		"diff": boolean,
	}
	pull := record(common, fields{
		"url checkout ssh_common_args timeout": text, "accept_host_key clean full": boolean,
		"inventory": text.since(v25), "verify_commit": boolean.since(v25), "playbook_names": texts.since(v26),
	}).needs("url", "playbook_name playbook_names").apart("playbook_name playbook_names")
	run := record(common, fields{
		"playbook_dir inventory args extra_vars become_password_file connection_password_file": text,

		"check list_hosts syntax_check": boolean, "timeout background poll forks": amount,
	}).open()
	return record(fields{
		"run_user ansible_config package_name": text,

		"install_method": word("distro pip"),
		"pull":           either(pull, listOf(pull).since(v26)),
		"galaxy":         record(fields{"actions": listOf(listOf(textLike(`.*`, "one line of text")))}).needs("actions"),
		"setup_controller": record(fields{
			"repositories": listOf(record(fields{"path source": text}).needs("path", "source")), "run_ansible": listOf(run),
		}),
	})
}

func subscriptions() fields {
	pro := record(fields{
		"token": text, "enable enable_beta": texts, "features": record(fields{"disable_auto_attach": boolean}),
		"config": record(fields{
			"http_proxy https_proxy global_apt_http_proxy global_apt_https_proxy ua_apt_http_proxy ua_apt_https_proxy": either(text, null),
		}).open(),
	})
	landscape := record(fields{
		"account_name computer_title registration_key url ping_url data_path http_proxy https_proxy": text,

		"log_level": word("debug info warning error critical"), "tags": textLike(`[-\w]+(,[-\w]+)*`, "words parted by commas"),
	}).open()
	redHat := record(fields{"username password": text, "org": either(integer, text.since(v25)), "release_version": text.since(v26)})
	for dashed, value := range record(fields{
		"activation-key service-level rhsm-baseurl server-hostname": text, "auto-attach": boolean, "add-pool enable-repo disable-repo": texts,
	}).keys {
		newer := strings.ReplaceAll(dashed, "-", "_")
		redHat = redHat.with(fields{dashed: value, newer: value.since(v26)}).apart(dashed + " " + newer)
	}
	return fields{
		"ubuntu_advantage": pro,
		"ubuntu_pro":       pro.since(v25),
		"landscape":        record(fields{"client": either(landscape.onlyIn22(), landscape.needs("account_name", "computer_title"))}).needs("client"),
		"rh_subscription":  redHat,
		"spacewalk":        record(fields{"server proxy activation_key": text}),
	}
}

// reports are the keys that say where logs and news of the boot go.
func reports() fields {
	redirection := either(text, texts.sized(2, 2), record(fields{"output error": text}))
	return fields{
		"final_message": text,
		"output":        either(anything.onlyIn22(), record(fields{"all init config final": redirection})),
		"phone_home": record(fields{
			"url": text, "tries": integer,
			"post": either(word("all"), listOf(either(word("pub_key_dsa").onlyIn22(), word("pub_key_rsa pub_key_ecdsa pub_key_ed25519 instance_id hostname fqdn")))),
		}).needs("url"),
		"rsyslog": record(fields{
			"config_dir config_filename": text, "remotes": anyMapping, "service_reload_command": either(word("auto"), texts),
			"configs":   listOf(either(text, record(fields{"filename content": text}).needs("content"))),
			"check_exe": text.since(v25), "install_rsyslog": boolean.since(v25), "packages": uniqueTexts.since(v25),
		}),
		"reporting": table(byType(map[string]shape{
			"log":    record(fields{"level": word("DEBUG INFO WARN ERROR FATAL")}),
			"print":  record(),
			"hyperv": record(fields{"kvp_file_path": text, "event_types": texts}),
			"webhook": record(fields{
				"endpoint consumer_key consumer_secret token_key token_secret": text, "timeout": amount, "retries": integerFrom(0),
			}).needs("endpoint"),
		})),
	}
}
