package cloudinit

import "strings"

var (
	// harmlessKeys name work that comes before write_files, or that uses no file
	// which could be preloaded.
	harmlessKeys = strings.Fields(`allow_public_ssh_keys bootcmd chpasswd create_hostname_file disable_root
		disable_root_opts final_message fqdn groups growpart hostname keyboard locale locale_configfile
		manage_etc_hosts manage_resolv_conf merge_how merge_type no_ssh_fingerprints output password phone_home
		prefer_fqdn_over_hostname preserve_hostname random_seed reporting resize_rootfs resolv_conf ssh
		ssh_authorized_keys ssh_deletekeys ssh_fp_console_blacklist ssh_genkeytypes ssh_import_id
		ssh_key_console_blacklist ssh_keys ssh_publish_hostkeys ssh_pwauth ssh_quiet_keygen timezone
		updates user users write_files`)
	// otherKeys name work that could see or hide such a file.
	otherKeys = strings.Fields(`ansible apk_repos apt apt_pipelining apt_reboot_if_required apt_update apt_upgrade
		autoinstall byobu_by_default ca-certs ca_certs chef cloud_config_modules cloud_final_modules cloud_init_modules
		device_aliases disable_ec2_metadata disk_setup drivers fan fs_setup grub-dpkg grub_dpkg landscape launch-index lxd
		manual_cache_clean mcollective mount_default_fields mounts ntp package_reboot_if_required package_update
		package_upgrade packages power_state puppet rh_subscription rpi rsyslog runcmd salt_minion snap spacewalk swap
		system_info ubuntu_advantage ubuntu_pro vendor_data wireguard yum_repo_dir yum_repos zypper`)
)
