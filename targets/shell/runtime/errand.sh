# shellcheck shell=sh
# Work that one machine does for another. The script supplies the functions
# "errand_steps" and "errand_result", and errand.go lists its flags.

# Takes the place of "main".
run_errand() {
	set -f
	is_errand=1
	check= dry_run= diffing= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
	rescuing= leaving= failed_parts= environment= exact_path= become_user= retry_lenient= noted_secrets=
	# An errand has no place in a playbook's runs.
	playbook= staging= seeking= event_mark= live_paths=
	outer_locale=${LC_ALL-}
	export LC_ALL=C
	read_errand_flags "$@"
	state=$(mktemp -d "$result_file.XXXXXX") || exit 2
	work=$state/work journal=$state/journal
	trap 'rm -rf "$state"' EXIT #if !open_shared_folder
	trap 'drop_shared_folder; rm -rf "$state"' EXIT #if open_shared_folder
	trap 'die interrupted' HUP INT TERM
	mkdir "$work" "$state/debts" || exit 2
	[ "$(id -u)" = 0 ] || refuse_become #if root
	check_node
	stat -c %a / >/dev/null 2>&1 || die "the task needs GNU's coreutils, findutils, sed and tar first on the PATH" #if gnu_tools
	choose_awk
	go_home
	discover_python #if run_module.python
	errand_steps </dev/null || [ "$count_failed" != 0 ] || [ "$leaving" ] || die "$message"
	reload_systemd || [ ! -d /run/systemd/system ] || die "$message" #if task.notify
	errand_result </dev/null || die "$message"
	(umask 077 && printf '%s\n' "$r" >"$result_file") || die "cannot write $result_file"
	[ "$count_failed" = 0 ] || exit 1
	exit 0
}

# The awk of macOS and the BSDs runs the library without complaint, and gets texts wrong.
choose_awk() {
	case $(awk --version 2>/dev/null </dev/null) in 'awk version '*) ;; *) return 0 ;; esac
	awk_program=$(command -v gawk || command -v mawk) || die "this system's awk will not do: install gawk, as with: brew install gawk"
	# shellcheck disable=SC2329
	awk() { "$awk_program" "$@"; }
}

read_errand_flags() {
	local flag
	result_file= input_file= start_folder= named_python=
	for flag; do
		r=${flag#*=}
		case $r in /*) ;; *) r=$PWD/$r ;; esac
		case $flag in
		--check) dry_run=1 check=1 ;;
		--diff) diffing=1 ;;
		--result=?*) result_file=$r ;;
		--input=?*) input_file=$r ;;
		--in=?*) start_folder=$r ;;
		--python=?*) named_python=$r ;;
		*) die "unknown argument: $flag" ;;
		esac
	done
	[ "$result_file" ] || die 'give --result=FILE'
}

# read_input VARIABLE
read_input() {
	[ "$input_file" ] || fail 'give --input=FILE' || return
	read_text "$input_file" && store "$1" "${r%"$NL"}"
}

# No failed_when may forgive this, since Ansible would have run the task.
refuse_become() {
	die 'the task has become, and rolec does not run sudo for it: give it "become: false", or run this as root'
}
