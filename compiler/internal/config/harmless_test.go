package config

// harmless lists the settings that cannot change what a compiled host does, each by its first
// name. With table it covers all that Ansible has, which a test holds it to.
var harmless = []struct{ why, names string }{
	{"They say what Ansible prints or logs. rolec has its own reports.", `
		colors.changed colors.console_prompt colors.debug colors.deprecate colors.diff_add colors.diff_lines colors.diff_remove
		colors.doc_constant colors.doc_deprecated colors.doc_link colors.doc_module colors.doc_plugin colors.doc_reference colors.error
		colors.highlight colors.included colors.ok colors.skip colors.unreachable colors.verbose colors.warn defaults.action_warnings
		defaults.bin_ansible_callbacks defaults.callbacks_enabled defaults.cow_selection defaults.cowpath defaults.cowsay_enabled_stencils
		defaults.debug defaults.deprecation_warnings defaults.devel_warning defaults.display_args_to_stdout defaults.display_skipped_hosts
		defaults.display_traceback defaults.force_color defaults.localhost_warning defaults.log_filter defaults.log_path
		defaults.log_verbosity defaults.max_diff_size defaults.no_target_syslog defaults.nocolor defaults.nocows defaults.retry_files_enabled
		defaults.retry_files_save_path defaults.show_custom_stats defaults.stdout_callback defaults.syslog_facility defaults.system_warnings
		defaults.target_log_info defaults.verbose_to_stderr defaults.verbosity diff.always diff.context inventory.inventory_unparsed_warning
		inventory_plugin_script.always_show_stderr ssh_connection.verbosity`},
	{"They are for other commands than ansible-playbook, or for making vaults.", `
		ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_FACTOR ANSIBLE_GALAXY_COLLECTION_IMPORT_POLL_INTERVAL defaults.doc_fragment_plugins
		defaults.docsite_root_url defaults.editor defaults.module_args defaults.module_name defaults.pager defaults.playbook_dir
		defaults.vault_encrypt_identity defaults.vault_encrypt_salt galaxy.cache_dir galaxy.collection_skeleton
		galaxy.collection_skeleton_ignore galaxy.collections_path_warning galaxy.disable_gpg_verify galaxy.display_progress galaxy.gpg_keyring
		galaxy.ignore_certs galaxy.ignore_signature_status_codes galaxy.required_valid_signature_count galaxy.role_skeleton
		galaxy.role_skeleton_ignore galaxy.server galaxy.server_list galaxy.server_timeout galaxy.token_path inventory.export`},
	{"It says where Ansible keeps jobs. rolec keeps them in its state folder, and refuses to tell a task their paths.", `defaults.async_dir`},
	{"Ansible no longer reads them.", `
		defaults.allow_unsafe_lookups defaults.error_on_undefined_vars defaults.jinja2_native defaults.null_representation defaults.su
		jinja2.dont_type_filters persistent_connection.ansible_connection_path selinux.libvirt_lxc_noseclabel`},
	{"They only decide whether Ansible stops at a flaw. What compiles does what Ansible does if it goes on.", `
		defaults.allow_broken_conditionals defaults.allow_embedded_templates defaults.collections_on_ansible_version_mismatch
		defaults.invalid_task_attribute_failed defaults.module_strict_utf8_response defaults.plugin_filters_cfg
		defaults.validate_action_group_metadata defaults.vault_id_match inventory.any_unparsed_is_failed inventory.unparsed_is_failed`},
	{"They serve plugins, syntax or keywords that are errors where a project uses them.", `
		defaults.become_plugins defaults.cache_plugins defaults.callback_plugins defaults.cliconf_plugins
		defaults.connection_plugins defaults.httpapi_plugins
		defaults.jinja2_extensions
		defaults.netconf_plugins defaults.old_plugin_cache_clear
		defaults.strategy_plugins defaults.terminal_plugins defaults.use_persistent_connections
		defaults.win_async_startup_timeout inventory_plugins.use_extra_vars netconf_connection.ssh_config
		persistent_connection.command_timeout persistent_connection.connect_retry_timeout persistent_connection.connect_timeout
		persistent_connection.control_path_dir`},
	{"They serve a cache of facts, which is refused where it would count.", `
		defaults.fact_caching_connection defaults.fact_caching_prefix defaults.fact_caching_timeout`},
	{"They are about prompts and passwords. rolec asks for none and sends none, and fails where one is needed.", `
		ANSIBLE_PRIVATE_KEY_PASSPHRASE connection.ssh_agent connection.ssh_agent_executable connection.ssh_agent_key_lifetime
		defaults.ask_pass defaults.ask_vault_pass defaults.become_password_file defaults.connection_password_file
		defaults.enable_task_debugger defaults.task_debugger_ignore_errors privilege_escalation.agnostic_become_prompt
		privilege_escalation.become_ask_pass ssh_connection.password_mechanism ssh_connection.sshpass_prompt sudo_become_plugin.password`},
	{"They say how Ansible carries its Python to a host and starts it there. rolec sends one shell script.", `
		connection.retries defaults.admin_users defaults.allow_world_readable_tmpfiles defaults.common_remote_group
		defaults.keep_remote_files defaults.local_tmp defaults.module_compression defaults.pipelining
		defaults.python_module_rlimit_nofile defaults.remote_tmp defaults.system_tmpdirs privilege_escalation.become_allow_same_user
		privilege_escalation.become_exe ssh_connection.control_path ssh_connection.control_path_dir ssh_connection.scp_executable
		ssh_connection.scp_extra_args ssh_connection.sftp_batch_mode ssh_connection.sftp_executable ssh_connection.sftp_extra_args
		ssh_connection.transfer_method ssh_connection.usetty`},
	{"They say how Ansible schedules its workers. Each compiled host runs alone.", `
		ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT ANSIBLE_WORKER_SHUTDOWN_POLL_DELAY defaults.internal_poll_interval defaults.strategy`},
	{"They are for those who develop Ansible.", `
		_ANSIBLE_ANSIBALLZ_COVERAGE_CONFIG _ANSIBLE_ANSIBALLZ_DEBUGPY_CONFIG _ANSIBLE_ANSIBALLZ_PYDEVD_CONFIG
		_ANSIBLE_CALLBACK_DISPATCH_ERROR_BEHAVIOR _ANSIBLE_CONNECTION_PATH _ANSIBLE_COVERAGE_REMOTE_OUTPUT
		_ANSIBLE_COVERAGE_REMOTE_PATH_FILTER _ANSIBLE_MODULE_METADATA _ANSIBLE_TEMPLAR_SANDBOX_MODE _ANSIBLE_TEMPLAR_UNKNOWN_TYPE_CONVERSION
		_ANSIBLE_TEMPLAR_UNKNOWN_TYPE_ENCOUNTERED _ANSIBLE_TEMPLAR_UNTRUSTED_TEMPLATE_BEHAVIOR`},
}
