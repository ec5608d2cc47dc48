# shellcheck shell=sh
# Tasks that hold secrets. $task_secret is "content" if these reach only
# conditions and the contents of files, and otherwise "all".

# Takes from the reason for a failure whatever could quote a secret.
conceal() {
	local hidden='the output is hidden, as the task holds a secret' #if secret_arguments validate
	[ "$task_secret" ] || return 0
	case $message in
	#if run
	'non-zero return code')
		[ "$task_secret" = content ] || detail="${detail%%"$NL"*}; $hidden" #if secret_arguments
		;;
	#end
	'Task failed: Timed out after '*' second(s).' | 'async task did not complete'* | 'Timeout exceeded') ;; #if time_limit job_status
	'failed to validate') detail=$hidden ;; #if validate
	*)
		# An expression that fails may quote a secret of the content.
		[ "$task_secret$settled" != content ] || return 0
		detail='the rest is hidden, as the task holds a secret'
		for r in 'Permission denied' 'No such file' 'No space left' 'Read-only file system' 'does not exist' 'not found' 'is absent' \
			'Assertion failed' 'Request failed' 'did not match' 'Error executing command' 'failed_when is true' failed; do
			case $message in *"$r"*) break ;; esac
		done
		case $message in 'Status code was '*) r=${message%% and not*} ;; esac #if request
		#if run_module.python
		# What the node lacks is named by the module's source, and not by its arguments.
		case $message in
		"Ansible's modules need Python "*) r=${message%%, and*} ;;
		'Failed to import the required Python library ('*) r=${message%%\)*}\) ;;
		"Task failed: Module failed: No module named '"*) r=${message#*: *: } ;;
		'A MySQL module is required'*) r='A MySQL module is required, such as PyMySQL' ;;
		'Unsupported parameters for '*) r='Unsupported parameters' ;;
		'missing required arguments: '*) r='missing required arguments' ;;
		esac
		#end
		message=$r
		;;
	esac
}

# note_secret PATH
# Lists a file whose content no diff may show, even once no task says so.
note_secret() {
	[ "$task_secret" ] || return 0
	#if apply
	[ -z "$dry_run" ] || return 0
	[ "$noted_secrets" ] || noted_secrets=$NL$(cat "$state/secret-files" 2>/dev/null)$NL
	case $noted_secrets in *"$NL$1$NL"*) return 0 ;; esac
	#end
	grep -Fqsx -e "$1" "$state/secret-files" || (umask 077 && printf '%s\n' "$1" >>"$state/secret-files") || fail "cannot write to $state"
}

# is_secret PATH...
is_secret() {
	local name
	[ -z "$task_secret" ] || return 0 #if task.task_secret
	for name; do
		case $NL$secret_files$NL in *"$NL$name$NL"*) return 0 ;; esac #if task.task_secret
		! grep -Fqsx -e "$name" "$state/secret-files" || return 0
	done
	return 1
}
