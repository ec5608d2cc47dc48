#!/bin/sh
# Configures web1. Compiled by rolec: change the roles, not this file.
#
# Usage: sh apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]
#   --check   report what would change, and change nothing
#   --diff    show how each file changes
#   --prune   first remove the files that the playbook made and no longer has
#   --play N  run only that play
#   --stage   stop before the first restart
#   --resume  go on from where --stage or a reboot stopped
#   --attended  stop before a reboot, and leave it to the caller to go on with --resume
#   --force   apply a revision that skips a release, or a step of a rotation
#   --status  show the last run, and the handlers and tasks that are owed
# It exits with 0, with 1 for a failure, 2 for wrong usage, and 3 for a reboot, after which it goes on.
# It is safe to run again, also after a failure. Its state is in $ROLEC_STATE_DIR, or /var/lib/rolec.
#
# It has three parts: the plays, the settings, and the runtime that the plays call. In a play:
#   task NAME FILE:LINE ...   runs and reports a task; notify= makes handlers owed if it changes anything
#   call ACTION NAME=VALUE    runs a module; call_for does so for one item of a loop
#   calls, steps, verdict     are the next task's calls, one call's actions, and its changed_when and failed_when
#   pay HANDLER FUNCTION      runs a handler if it is owed; at the "final" flush, also by an earlier run
#   noting_change, keeping    put a call's change, or its result, in the journal for the work that depends on it
#   dependent, computing      run such work, with the values saved for changes that it has not yet answered
#   compute PROGRAM NAME=...  works out the expression in the comment above it, in awk; from_cell takes a loop's from its row
#   vs_*, vn_*, vb_*, vl_*    are strings, numbers, booleans (1 or empty), and lists or JSON; t1, t2 are temporary
#
# shellcheck disable=SC1007,SC1111,SC1112,SC2016,SC2034,SC2088,SC2119,SC2120,SC2154,SC2209,SC2317,SC2329,SC3043

# ---- The plays ----

# Play 1: Serve the site
play_1() {
	# web : Greet people who log in
	task 'web : Greet people who log in' roles/web/tasks/main.yml:4 \
		call write_file path=/etc/motd.web mode=0644 content='It'\''s web1: $(no) `command`
' || return

	# web : Install nginx
	task 'web : Install nginx' roles/web/tasks/main.yml:7 \
		call apt_packages to=install -- nginx || return

	# One look at these paths serves the next tasks, until one makes a change.
	survey \
		attributes=/srv/shop \
		attributes=/srv/blog \
		content=/etc/nginx/conf.d/sites.conf

	# web : Make each site's folder
	calls() {
		call_for shop directory path=/srv/shop mode=0755 owner=www-data || return
		call_for blog directory path=/srv/blog mode=0755 owner=www-data || return
	}
	task 'web : Make each site'\''s folder' roles/web/tasks/main.yml:14 \
		calls || return

	# web : Configure the sites
	task 'web : Configure the sites' roles/web/tasks/main.yml:18 notify=web:Reload+nginx \
		call write_file path=/etc/nginx/conf.d/sites.conf name=sites.conf.j2 mode=0644 content='#
# Ansible managed
#
server {
    listen 8080;
    server_name shop.example.com;
    root /srv/shop;
}
server {
    listen 8080;
    server_name blog.example.com;
    root /srv/blog;
}
' || return

	end_survey

	# web : Start nginx
	task 'web : Start nginx' roles/web/tasks/main.yml:22 \
		call systemd_unit name=nginx to=start enabled=yes || return

	# Handler: web : Reload nginx
	handler_reload_nginx() {
		# web : Reload nginx
		task 'web : Reload nginx' roles/web/handlers/main.yml:1 \
			call systemd_unit name=nginx to=reload || return
	}
	pay web:Reload+nginx handler_reload_nginx final || return
}

# The run, once the node is checked and locked.
plays() {
	play 1 || return
}

# ---- The settings ----

# A variable that the caller exported would pass this script's values to every program.
set -f
for name in $(export -p); do
	case ${name%%=*} in
	"$name" | *_proxy | *[!abcdefghijklmnopqrstuvwxyz0123456789_]*) ;;
	[[:lower:]]*) unset -v "${name%%=*}" ;;
	esac
done

# The state folder, and what the node must be and have.
state=${ROLEC_STATE_DIR:-/var/lib/rolec}
machine=x86_64
platform=debian-13 os_id=debian os_version=13 os_clones=''
programs='cmp find apt-get'

# The unit that this script takes over from, and the handlers that can be owed.
boot_unit=rolec-boot.service boot_unit_file=/etc/systemd/system/rolec-boot.service boot_session=/etc/pam.d/rolec-boot
handlers=web:Reload+nginx
variables=''

# For the journal: its name, the play and tasks that depend on each change, and what format 1 calls the saved variables.
journal_name=site.yml partial=''
dependents_of() {
	false
}
todays_name() {
	false
}

# The unit that goes on with a run after a reboot.
resume_unit=rolec-resume.service resume_unit_file=/etc/systemd/system/rolec-resume.service resume_session=/etc/pam.d/rolec-resume

# For --stage, which stops before a write to live_paths, and --prune, which keeps what is in_use.
playbook=site.yml
play_names=1=Serve+the+site
restarters=''
unit_folders='/etc/systemd/system /run/systemd/system /usr/local/lib/systemd/system /usr/lib/systemd/system /lib/systemd/system'
unprunable=''
live_paths=/etc/kubernetes/manifests
in_use='/etc/motd.web
/etc/nginx/conf.d/sites.conf'

# ---- The runtime ----
#
# These are the functions that the plays need. Nothing runs until the last line calls main.
# A function answers in $r, or fails with the reason in $message. Its options are its local variables.
#   changing   comes before each change: it counts it, notes it in the journal, and is false under --check
#   try        runs a program as the task's user, and keeps its output in $message
#   a debt     is a handler that is owed, kept in the journal until it has succeeded
#   $work      is this run's private folder; $NL is a line feed, and $US ends each item of a list

# Is "file", "into_new_folder" or "into_old_folder" during a copy within the node.
copying=

US=$(printf '\037')

NL='
'

STAGED='staged, and waiting for --resume'

# What a run knows of its own changes. A second attempt from one place must not take these for its own.
PROGRESS='owed made answers passed seen_passes'

# What else a place holds, beside the variables of the tasks.
STOP='stop_reason stop_step stop_title stop_identity stop_failures stop_view count_failed pruning diffing'

# How many paths the survey holds, and none once anything may have changed.
surveyed=0

# apt_packages to=GOAL [archive=] [options=LIST] [only_installed=1] [downgrade=1] [purge=1]
#     [policy=STATUS] [stdout=VARIABLE] [stderr=VARIABLE] -- NAME...
apt_packages() {
	local to= archive= options= only_installed= downgrade= purge= policy= stdout= stderr= spec named= wanted=
	while [ "$1" != -- ]; do local "${1?}" && shift; done
	shift
	local asked statuses
	apt_ask_at_once "$@"
	for spec; do
		case $spec in '' | [!0-9A-Za-z*?[]* | *[[:space:]]*) fail "No package matching '$spec' is available" || return ;; esac
		apt_consider "$spec" || return
	done
	# shellcheck disable=SC2086
	case $to:$wanted in
	install: | latest: | remove: | build-dep:) ;;
	install:* | latest:*) apt_change install $wanted ;;
	repair:*) apt_change install --fix-broken $wanted ;;
	upgrade:*) apt_change upgrade --with-new-pkgs ;;
	*) apt_change "$to" ${purge:+--purge} $wanted ;;
	esac || return
	# A package that is asked for by name is no longer a mere dependency.
	apt_may_be_automatic || return 0
	# shellcheck disable=SC2086
	if [ "$named" ] && [ -z "$check" ] && [ "$(apt-mark showauto $named)" ]; then
		try apt-mark manual $named
	fi
}

# apt_ask_at_once NAME...
# Sets $asked to the plain names, and $statuses to dpkg's lines for them. Each run of dpkg-query reads its whole database.
apt_ask_at_once() {
	local spec
	asked= statuses=
	for spec; do
		case $spec in '' | [!0-9a-z]* | *[!0-9a-z+.-]*) ;; *) asked="$asked $spec" ;; esac
	done
	# shellcheck disable=SC2086
	[ -z "$asked" ] || statuses=$(dpkg-query -Wf '${Package} ${db:Status-Status} ${Version}\n' $asked 2>/dev/null)
}

# apt_recall NAME
# Sets $has from $statuses. Is false if they cannot tell, as for a package of several architectures.
apt_recall() {
	local IFS="$NL" line
	has=
	has_word "$asked" "$1" || return
	for line in $statuses; do
		case $line in
		"$1 not-installed"*) ;;
		"$1 "*) [ -z "$has" ] && has=${line#* } || return ;;
		esac
	done
}

# Is false if apt has no mark for any package in $named. That spares apt-mark, which loads the whole index.
apt_may_be_automatic() {
	local name
	set --
	for name in $named; do set -- "$@" -e "Package: ${name%%:*}"; done
	[ $# != 0 ] && [ -z "$check" ] || return
	grep -qsxF "$@" /var/lib/apt/extended_states
	[ $? != 1 ]
}

# apt_consider NAME[=VERSION]
# Adds it to $wanted, unless dpkg shows that there is nothing to do.
apt_consider() {
	local name="${1%%[>=]*}" has
	apt_recall "$name" ||
		has=$(dpkg-query -Wf '${db:Status-Status} ${Version}\n' "$name" 2>/dev/null | sort -r | sed '/^not-installed/d; q')
	if [ "$to" = remove ]; then
		case $purge$has in '' | 1 | config-files*) return 0 ;; esac
		wanted="$wanted $name"
		return
	fi
	case $has in
	installed*)
		[ "$to" = build-dep ] || named="$named $name"
		[ "$to" != install ] || return 0
		;;
	*)
		[ -z "$only_installed" ] || return 0
		if [ "$to" = install ] && [ "$name" = "$1" ] && apt_is_provided "$name"; then return 0; fi
		# apt-get would take "name-" as an order to remove.
		[ "$to" = build-dep ] || [ "$(apt-cache -oAPT::Cmd::Pattern-Only=1 policy "$name")" ] ||
			fail "No package matching '$name' is available" || return
		;;
	esac
	wanted="$wanted $1"
}

# apt_is_provided NAME
# Tells whether it is a virtual package that an installed one stands for.
apt_is_provided() {
	dpkg-query -Wf '${db:Status-Status}, ${Provides},\n' | grep '^installed' | grep -qF -e ", $1," -e ", $1 (" &&
		[ -z "$(apt-cache madison "$1")" ]
}

# apt_change VERB ARG...
apt_change() {
	case $options in *-oDpkg::Options*) ;; *) set -- -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold "$@" ;; esac
	spread "$options" apt_rehearse apt-get -qy -oAPT::Cmd::Pattern-Only=1 -oDPkg::Lock::Timeout=60 ${downgrade:+--allow-downgrades} "$@"
}

# apt_rehearse COMMAND...
# Runs it if a rehearsal shows that it has something to do.
apt_rehearse() {
	apt_run "$@" -s || return
	case $message in *"${NL}Inst "* | *"${NL}Conf "* | *"${NL}Remv "* | *"${NL}Purg "* | *"${NL}Del "*) ;; *)
		# For named packages, Ansible would not have run apt-get.
		return 0
		;;
	esac
	changing || return 0
	apt_commit "$@"
}

apt_commit() {
	# apt-get refuses to go on after a dpkg that was killed.
	[ -z "$(ls /var/lib/dpkg/updates)" ] || apt_run dpkg --force-confdef --force-confold --configure -a
	apt_run "$@"
}

apt_run() {
	set -- env DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical "$@"
	try "$@"
}

# set_attributes PATH
# A symbolic link is not followed, and has no mode.
set_attributes() {
	local bits="$mode"
	[ ! -L "$1" ] || bits=
	if seen_with_attributes "$1" "$bits"; then return 0; fi
	if has_attributes "$1" "$bits"; then return 0; fi
	if [ "$check" ] && [ "$owner$group" ]; then
		[ -z "$owner" ] || find / -prune -user "$owner" >/dev/null 2>&1 || is_missing "chown failed: failed to look up user $owner" || return "$missing"
		[ -z "$group" ] || find / -prune -group "$group" >/dev/null 2>&1 || is_missing "chgrp failed: failed to look up group $group" || return "$missing"
	fi
	show_attributes "$1" "$bits"
	changing || return 0
	# A needless chown would still strip capabilities and the setuid bit.
	has_attributes "$1" || try chown -h -- "$owner${group:+:$group}" "$1" || return
	# With fewer than five digits, GNU chmod keeps a directory's setgid bit.
	[ -z "$bits" ] || try chmod "00$bits" "$1"
}

# has_attributes PATH [BITS]
has_attributes() {
	[ -z "$2$owner$group" ] || {
		[ "$(find "$1" -prune ${owner:+-user "$owner"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
	} 2>/dev/null
}

# show_attributes PATH BITS
show_attributes() {
	[ -z "$diffing" ] || [ "$1" = "$staged" ] ||
		say "$1: $(stat -c 'mode %04a owner %U group %G' "$1" 2>&1) ->${2:+ mode $2}${owner:+ owner $owner}${group:+ group $group}"
}

# follow_link
# Makes $path the path that it leads to, if it is a symbolic link.
follow_link() {
	[ ! -L "$path" ] || path=$(readlink -f "$path" || printf %s "$path")
}

# absolute_path PATH
# No program can take the result for an option.
absolute_path() {
	case $1 in '' | /*) r=$1 ;; *) r=$PWD/$1 ;; esac
}

# add_change FOLDER KEY
# Makes a folder the newest change with that key. Sets $r to its name.
add_change() {
	local flag="${2%%@*}" number=100000 folder="$1" pass
	pass=${2#"$flag"}
	list_awaited "$flag" >"$folder/awaited"
	set +f
	set -- "$journal/changes/$flag"=*
	shift $(($# - 1))
	# The numbers have one length, so that they sort as text.
	[ ! -d "$1" ] || { number=${1##*=} && number=$((${number%%@*} + 1)); }
	r=$flag=$number$pass
	set -f -- "$folder"/*/*
	{ sync "$@" && mv "$folder" "$journal/changes/$r" && sync "$journal/changes"; } || unwritable
}

# list_awaited FLAG
# The script's function "dependents_of" answers with PLAY,TASK,...: the last play and the tasks that depend on a flag.
list_awaited() {
	! dependents_of "$1" || printf '%s\n' "${r#*,}"
}

# find_waiting FOLDER
# Sets $r to the tasks that no run has come past since a change.
find_waiting() {
	local IFS=, awaited= name
	r=
	[ ! -f "$1/awaited" ] || [ -e "$1/cancelled" ] || read -r awaited <"$1/awaited"
	for name in $awaited; do
		[ -e "$1/passed.$name" ] || [ -e "$1/answered.$name" ] || r="$r $name"
	done
}

# release_changes PLAY
# Follows a play that has succeeded, and drops the changes that no later one depends on.
release_changes() {
	[ -z "$dry_run" ] && [ -d "$journal/changes" ] || return 0
	local play="$1" path key
	set +f
	set -f -- "$journal"/changes/*
	for path; do
		shift
		key=${path##*/}
		key=${key%=*}
		if [ -d "$path" ] && is_released; then set -- "$@" "$path"; fi
	done
	[ $# = 0 ] || discard "$@"
}

# Tells whether $play is the last to need the change at $path, which has the key $key.
is_released() {
	if has_word "$handlers" "$key"; then
		[ ! -e "$journal/debts/$key" ]
	elif ! dependents_of "$key" || [ "${r%%,*}" != "$play" ]; then
		return 1
	elif [ "$partial" ]; then
		# A task that the tags leave out may still be waiting.
		has_word "$made" "${path##*/}" || { find_waiting "$path" && [ -z "$r" ]; }
	fi
}

# find_debts DEBT
# Sets $debt_folder. What systemd is owed belongs to the machine, and all else to the playbook.
find_debts() {
	case $1 in
	daemon-reload | unit=*) debt_folder=$state/debts ;;
	*) debt_folder=$journal/debts ;;
	esac
}

# Puts the task's debts on disk, noting in $task_debts those that are new.
incur_debts() {
	local IFS=' ' debt
	for debt in $notify; do
		find_debts "$debt"
		[ ! -e "$debt_folder/$debt" ] || continue
		if [ "$debt_folder" = "$state/debts" ]; then create_state; else open_journal debts; fi
		{ true >"$debt_folder/$debt" && sync "$debt_folder"; } || unwritable
		task_debts="$task_debts $debt"
	done
}

# Ends a task. As in Ansible, only one that succeeds with a change notifies.
settle_debts() {
	local debt
	case $task_result:$task_began:$task_changed in
	changed:*)
		owed="$owed$notify "
		[ -z "$dry_run" ] || return 0
		incur_debts
		;;
	failed:1:*)
		# It may have made half a change, so its debts stay for the next run.
		;;
	*)
		for debt in $task_debts; do withdraw_debt "$debt"; done
		;;
	esac
}

# is_owed DEBT
is_owed() {
	has_word "$owed" "$1"
}

# pay DEBT HANDLER [final | 'LATER_KEY...'] ['KEY...' 'VARIABLE...']
# Runs a handler that is owed, with the values that were saved with those changes. An inherited
# debt waits for the final flush, and outlasts an earlier one that cannot yet see its change.
pay() {
	local task_step="$2" resumed=
	is_due "$@" || return 0
	if [ -z "$seeking" ]; then
		hold "the handler $1"
		announce handler "$1"
	fi
	"$2" ||
		return
	[ -z "$seeking" ] || return 0
		clear_debt "$1"
}

# is_due DEBT HANDLER [final]
# A resumed run looks for its place in every handler.
is_due() {
	has_arrived "$2" || return 0
	! is_owed "$1" || return 0
	[ "$3" = final ] && is_inherited "$1"
}

# is_inherited DEBT
is_inherited() {
	# --check neither writes the debts of --prune, nor takes over those of a boot.
	if [ "$dry_run" ] && { has_word "$pruned_debts" "$1" || [ -e "$state/debts/$1" ]; }; then
		return 0
	fi
	find_debts "$1"
	[ -e "$debt_folder/$1" ]
}

# disown_debt DEBT
# This run no longer owes it. Its file stays.
disown_debt() {
	while is_owed "$1"; do owed="${owed%%" $1 "*} ${owed#*" $1 "}"; done
}

# withdraw_debt DEBT
# Deletes its file, unless it is the reload: a unit file may have changed, whatever its task reports.
withdraw_debt() {
	find_debts "$1"
	[ "$1" = daemon-reload ] || rm -f "$debt_folder/$1"
}

# clear_debt DEBT
clear_debt() {
	disown_debt "$1"
	[ -z "$dry_run" ] || return 0
	withdraw_debt "$1"
}

# reload_systemd [force]
reload_systemd() {
	[ -z "$check" ] || return 0
	[ "$1" ] || [ -e "$state/debts/daemon-reload" ] || return 0
	message=$(systemctl daemon-reload 2>&1) && rm -f "$state/debts/daemon-reload"
}

# As in Ansible, a notification that no flush has answered ends with its play.
forget_notifications() {
	local debt
	for debt in $owed; do
		clear_debt "$debt"
	done
}

# write_file path= content=|encoded=|preloaded=|from= [name=] [sha1=] [mode=|mode_of_source=1] [owner=] [group=]
#     [parents=1 [parents_mode=]] [keep=1] [follow=1] [follow_inside=1] [validate=] [backup=1]
#     [written=VARIABLE] [backup_path=VARIABLE] [replaced=VARIABLE]
#     [validator_status=VARIABLE] [validator_stdout=VARIABLE] [validator_stderr=VARIABLE]
write_file() {
	local path= name= content= encoded= from= mode= owner= group= "$@"
	if [ "$name" ] && { [ -d "$path" ] || [ "${path%/}" != "$path" ]; }; then
		path=${path%/}/${name##*/}
	fi
	[ ! -d "$path" ] || fail "$path is a directory" || return
	# A file that is known to have the content is its own source.
	if [ -z "$from$encoded" ] && [ -f "$path" ] && [ ! -L "$path" ] && seen_holding "$path" "$content"; then
		from=$path
	fi
	[ "$from" ] || { from=$work/content && print_content >"$from"; } || fail "cannot write $from" || return
	install_file "$path" "$from" record
}

# is_there PATH
is_there() {
	[ -e "$1" ] || [ -L "$1" ]
}

# is_missing MESSAGE || return "$missing"
# Fails the step for want of a path. Under --check, an earlier step may only
# have pretended to make that, so the step counts as a change.
is_missing() {
	missing=1
	[ -z "$dry_run" ] || [ "$count_changed$task_changed" = 0 ] || changed=1 missing=0
	fail "$1"
}

# directory path= [mode=] [owner=] [group=] [recurse=1] [no_follow=1]
directory() {
	local path= mode= owner= group= "$@"
	follow_link
	if [ -d "$path" ]; then
		set_attributes "$path" || return
	else
		[ "$path" ] || fail 'the path is empty' || return
		[ ! -e "$path" ] || fail "$path already exists as a file" || return
		! changing || make_directory "$path"
	fi
}

# make_directory PATH
# Only $path is looked at again after a killed run, so any other directory has
# its attributes before it has its name.
make_directory() {
	local staged=
	[ -d "$1/" ] || make_directory "${1%/*}" || return
	[ ! -d "$1/" ] || return 0
	if [ "$1" != "${path%/}" ] && [ "$mode$owner$group" ]; then
		stage "$1" && try mkdir "$staged" && set_attributes "$staged" && commit_staged "$1"
	else
		try mkdir "$1" && set_attributes "$1"
	fi && return
	discard_staged
	return 1
}

# has_digest PATH ALGORITHM HEX
has_digest() {
	r=$("${2}sum" <"$1") && r=${r%% *} && [ "$r" = "$3" ]
}

inherit_work() {
	local path
	set +f
	set -f -- "$state"/changes/* "$state"/debts/* "$state/held" "$state"/held-*
	for path; do
		[ -e "$path" ] || continue
		case $path in
		"$state"/changes/*) adopt_change ;;
		"$state"/debts/*) adopt_debt "${path##*/}" ;;
		*) adopt_staged_run ;;
		esac
	done
}

# Brings the journal up to this revision, and tells of the other playbooks' work.
update_journal() {
	local path
	set +f
	set -f -- "$journal"/changes/* "$journal"/debts/* "$state"/journal/*
	for path; do
		[ -e "$path" ] || continue
		case $path in
		"$journal"/changes/*) update_change ;;
		"$journal"/debts/*) drop_unknown_debt "${path##*/}" ;;
		"$journal") ;;
		*) echo "warning: the playbook ${path##*/} has unfinished work here: see --status" >&2 ;;
		esac
	done
}

leave_unclaimed() {
	printf 'warning: %s is owed by an earlier run, but not known to this playbook: delete it if no other knows it\n' "$path" >&2
}

# Takes over the change at $path from a boot script.
adopt_change() {
	local name="${path##*/}"
	if dependents_of "${name%=*}"; then
		open_journal changes
		add_change "$path" "${name%=*}${name#*=??????}"
	else
		leave_unclaimed
	fi
}

# adopt_debt DEBT
# Format 1 has a handler's saved values in values/DEBT. They become a change with the debt for its key.
adopt_debt() {
	local change="$journal/changes/$1=100000"
	case $1 in daemon-reload | unit=*) return 0 ;; esac
	has_word "$handlers" "$1" || { leave_unclaimed && return; }
	if [ -d "$state/values/$1" ]; then
		open_journal changes
		{ rm -rf "$change" && mkdir -m 700 "$change" && mv "$state/values/$1" "$change/before"; } || unwritable
	fi
	open_journal debts
	mv -f "$path" "$journal/debts/" || unwritable
}

# Format 1 has a staged run at $path, with N.VARIABLE for what its Nth task set. Its
# place means nothing to this script, but each of its changes is owed to what depends on it.
adopt_staged_run() {
	local values="$work/staged" count=0 file known= unknown=
	{ rm -rf "$values" && mkdir -m 700 "$values"; } || unwritable
	while count=$((count + 1)) && [ -e "$path/$count" ]; do
		set +f
		set -f -- "$path/$count".v*
		for file; do
			[ -e "$file" ] || continue
			if todays_name "${file##*.}" || { r=${file##*.} && has_word "$variables" "$r"; }; then
				cp "$file" "$values/$r" || unwritable
				case $r in vb_*changed*) known=1 ;; esac
			else
				case ${file##*.} in vb_*changed*) unknown=1 ;; esac
			fi
		done
	done
	if [ "$unknown" ] && [ -z "$known" ]; then
		leave_unclaimed
		return
	fi
	set +f
	set -f -- "$values"/*
	for file; do
		[ -s "$file" ] || continue
		dependents_of "${file##*/}" || continue
		open_journal changes
		{ mkdir -m 700 "$work/change" && cp -R "$values" "$work/change/before"; } || unwritable
		add_change "$work/change" "${file##*/}"
	done
	if [ ! -e "$path/complete" ] && [ "${path##*/}" = held ]; then
		echo 'warning: another release of rolec staged a run: this one starts from the top, and does what that one owed' >&2
		resuming=
	fi
	discard "$path"
}

# Gives the change at $path this revision's names, or drops it if its task is gone.
update_change() {
	local name="${path##*/}" key
	key=${name%=*}
	if has_word "$handlers" "$key"; then
		rename_values "$path/before"
	elif [ "$partial" ]; then
		return 0
	elif dependents_of "$key"; then
		list_awaited "$key" >"$path/awaited" || unwritable
	elif find_renamed "$key"; then
		key=$r
		rename_values "$path/result"
		{ list_awaited "$key" >"$path/awaited" && mv -T "$path" "$journal/changes/$key=${name#*=}"; } || unwritable
	else
		find_waiting "$path"
		[ -z "$r" ] || printf 'warning: dropping the run owed to%s, which no longer depends on the change that called for it\n' "$r" >&2
		discard "$path"
	fi
}

# find_renamed FLAG
# Sets $r to the flag of a task that was renamed: the only one with that register, and with a dependent in common.
find_renamed() {
	local IFS=, awaited= flag name
	! todays_name "${1%__x*}__2" && todays_name "${1%__x*}" || return 1
	flag=$r
	dependents_of "$flag" || return 1
	[ ! -f "$path/awaited" ] || read -r awaited <"$path/awaited"
	set -- "${r#*,}"
	r=$flag
	[ "$awaited$1" ] || return 0
	for name in $awaited; do
		case ,$1, in *",$name,"*) return 0 ;; esac
	done
	return 1
}

# rename_values FOLDER
# A saved variable's name ends in a digest of its task's. The script's function
# "todays_name" answers with the whole, given the name that format 1 has.
rename_values() {
	local file name
	set +f
	set -f -- "$1"/v*
	for file; do
		name=${file##*/}
		if [ -e "$file" ] && ! has_word "$variables" "$name" && todays_name "${name%__x*}"; then
			mv -f "$file" "${file%/*}/$r" || unwritable
		fi
	done
}

# drop_unknown_debt DEBT
drop_unknown_debt() {
	! has_word "$handlers" "$1" && [ -z "$partial" ] || return 0
	printf 'warning: dropping the run owed to the handler %s, which no longer exists\n' "$1" >&2
	clear_debt "$1"
}

# open_journal FOLDER
open_journal() {
	[ ! -d "$journal/$1" ] || return 0
	create_state
	journal_opened=1
	set_format 2
	(umask 077 && mkdir -p "$journal/$1" && sync "$journal" "${journal%/*}" "$state") || unwritable
}

# Removes the journals that are empty.
close_journal() {
	local format
	read -r format <"$state/version"
	[ "$format" = 2 ] || return 0
	set +f
	rmdir "$state"/journal/*/* "$state"/journal/* "$state/journal" "$state/changes" "$state/places" 2>/dev/null
	set -f
	[ -e "$state/journal" ] || [ -e "$state/changes" ] || [ -e "$state/places" ] || set_format 1
}

# The file is not truncated, so it is never empty.
set_format() {
	{ echo "$1" 1<>"$state/version" && sync "$state/version"; } || unwritable
}

unwritable() {
	die "cannot write to $state"
}

# write_values FOLDER VARIABLE...
# Puts each in a file of its name.
write_values() {
	[ $# -gt 1 ] || return 0
	(
		umask 077
		folder=$1
		shift
		mkdir -p "$folder" || exit
		for variable; do
			eval "printf %s \"\$$variable\"" >"$folder/$variable" || exit
		done
	) || unwritable
}

# save_values FOLDER VARIABLE...
# Is write_values for a folder that is in use. A file is whole, and on the disk, before it has its name.
save_values() {
	[ $# -gt 1 ] || return 0
	local folder="$1"
	shift
	write_values "$folder/.new" "$@"
	(cd "$folder/.new" && sync "$@" && mv -f "$@" ..) || unwritable
}

# load_values FOLDER 'VARIABLE...'
# Sets those of the variables that the folder has.
load_values() {
	local value_file wanted=" $2 "
	set +f
	set -f -- "$1"/*
	for value_file; do
		case $wanted in *" ${value_file##*/} "*) ;; *) continue ;; esac
		# The builtin reads all of a text that has no line end.
		if IFS= read -r r <"$value_file"; then
			r=$(cat "$value_file" && echo .) || die "cannot read $value_file"
			r=${r%.}
		fi
		store "${value_file##*/}" "$r"
	done
}

# discard FOLDER...
# Deletes each at one stroke: a kill leaves all of it, or nothing.
discard() {
	scratch
	{ mkdir "$r" && mv "$@" "$r" && rm -rf "$r"; } || unwritable
}

# policy_label PATH
# Sets $r to the label that the policy has for a path, and fails if there is none.
# Unlike restorecon, and like Ansible, it does not ask what kind of file that is.
policy_label() {
	selinuxenabled && r=$(selabel_lookup -b file -k "$1") && r=${r##* }
} 2>/dev/null

# copy_label FROM TO
# Follows no link. It does not fail, as a file system may have no labels.
copy_label() {
	! selinuxenabled 2>/dev/null || try chcon -h "$(stat -c %C "$1")" "$2" || true
}

# label_staged PATH SOURCE
# Gives $staged the label that Ansible would for a task that names none. So far it
# has that of the file that it replaces, or else what its folder gives it.
label_staged() {
	case $copying in
	*) if { [ "$copying" ] || [ ! -e "$1" ]; } && policy_label "$1"; then try chcon "$r" "$staged"; fi ;;
	esac
}

# Takes the lock that descriptor 9 is open on, and waits for what an earlier run has left.
take_lock() {
	read -r this_boot </proc/sys/kernel/random/boot_id
	if ! flock -n 9; then
		# The subshells of a script that is gone may still hold it. A boot just tries again.
		read -r r <"$state/programs" && ! is_running "$r" && await_leftovers && flock -n 9 || return
	fi
	await_leftovers
	true >"$state/programs"
	note_process || :
} 2>/dev/null

await_leftovers() {
	local leftover task_name
	while read -r leftover task_name; do
		is_running "$leftover" || continue
		printf 'waiting for process %s, which a killed run has left: %s\n' "${leftover%%/*}" "$task_name"
		while is_running "$leftover"; do sleep 0.1; done
	done <"$state/programs"
}

# Has the next run wait for this process, and for the program that replaces it.
note_process() {
	[ -z "$dry_run" ] || return 0
	identify_process self && printf '%s\n' "$r $task_name" >>"$state/programs"
} 2>/dev/null

# identify_process PID|self
# Answers PID/START/BOOT, which no other process ever has. Is false for one that has ended.
identify_process() {
	local IFS=' '
	read -r r <"/proc/$1/stat" || return
	set -- "${r%% *}" "${r#*) }"
	# The name, in brackets, may itself have brackets. To look from the end is slow.
	case $2 in *')'*) set -- "$1" "${r##*)}" ;; esac
	# shellcheck disable=SC2086
	set -- "$1" $2
	r=$1/${21}/$this_boot
	[ "$2" != Z ]
} 2>/dev/null

# is_running IDENTITY
is_running() {
	identify_process "${1%%/*}" && [ "$r" = "$1" ]
}

# spread LIST COMMAND...
spread() {
	IFS=$US
	# shellcheck disable=SC2086
	set -- "$@" $1
	IFS=" 	$NL"
	shift
	"$@"
}

# Checks and locks the node, runs the plays, and prints the totals.
main() {
	set -f
	check= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
	made=' ' answers= passed= in_view=
	seeking=
	locked= journal_opened=
	outer_locale=${LC_ALL-}
	export LC_ALL=C HOME="${HOME:-/root}"
	case $state in /*) ;; *) state=$PWD/$state ;; esac
	find_script
	case :$PATH: in *:/usr/sbin:*) ;; *) PATH=$PATH:/usr/sbin:/sbin ;; esac
	pruned_debts=' '
	read_flags "$@"
	journal=$state/journal/$journal_name
	place=$journal/places/${only_play:-all}
	check_node
	go_home
	if [ "$dry_run" ]; then
		work=$(mktemp -d) || exit
	else
		retire_boot_unit
		lock_state
		inherit_work
		choose_place
		forget_reboot
		update_journal
		echo 'running, or interrupted' >"$state/last-run"
		locked=1
	fi
	trap 'die interrupted' HUP INT TERM
	trap 'rm -rf "$work"' EXIT
	# The shell keeps its own copy of the lock's descriptor, which no program inherits.
	{ prune_files && plays && restart_pruned_units; } 9>&- </dev/null || [ "$count_failed" != 0 ] || die "$message"
	[ -z "$seeking" ] || die 'the plays no longer lead to the place where the run stopped: run it from the top'
	note_staged_whole
	[ "$count_changed" = 0 ] || [ "$dry_run" ] || compact_file_records
	finish
}

# Sets $script_path, which is empty for a script on standard input. $0 is then the shell.
find_script() {
	case $0 in /*) script_path=$0 ;; *) script_path=$PWD/$0 ;; esac
	r=
	[ ! -f "$script_path" ] || { read -r r && read -r r; } <"$script_path"
	case $r in '# Configures '*) ;; *) script_path= ;; esac
}

# finish [STATUS]
# Prints the totals, and exits.
finish() {
	announce_owed
	[ -z "$locked" ] || settle_claims
	[ -z "$locked$journal_opened" ] || close_journal
	echo "ok=$count_ok changed=$count_changed failed=$count_failed"
	[ -z "$locked" ] || echo "ok=$count_ok changed=$count_changed failed=$count_failed" >"$state/last-run"
	[ "$count_failed" = 0 ] || exit 1
	exit 0
}

# Ends the run for a reason that no task can be blamed for.
die() {
	printf 'error: %s\n' "$1" >&2
	count_failed=$((count_failed + 1))
	finish
}

# play NUMBER
play() {
	[ "${only_play:-$1}" = "$1" ] || return 0
	look_up "$1" "$play_names" && play_name=$r
	"play_$1" ||
		return
	[ -z "$seeking" ] || return 0
	forget_notifications
	release_changes "$1"
	# With no systemd running, as in an image being built, there is nothing to reload.
	reload_systemd || [ ! -d /run/systemd/system ] || die "$message"
}

# read_flags ARGUMENT...
read_flags() {
	local usage='usage: apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]' wants_status= problem=
	dry_run= diffing= only_play= pruning= staging= resuming= attended= forced= event_mark=
	while [ $# -gt 0 ] && [ -z "$problem" ]; do
		case $1 in
		--check) dry_run=1 check=1 ;;
		--diff) diffing=1 ;;
		--prune) pruning=${pruning:-1} ;;
		--prune-orphans) pruning=orphans ;;
		--stage) staging=1 ;;
		--resume) resuming=1 ;;
		--attended) attended=1 ;;
		--force) forced=1 ;;
		--mark=?*) event_mark=${1#--mark=} ;;
		--status) wants_status=1 ;;
		--play | --play=*)
			if [ "$1" = --play ] && [ $# -gt 1 ]; then shift; fi
			only_play=${1#--play=}
			case $only_play in '' | 0* | *[!0-9]*) problem='--play takes the number of a play, from 1' ;; esac
			;;
		-h | --help)
			echo "$usage"
			[ -z "$script_path" ] || sed -n '/^$/q; s/^# \(  --\)/\1/p' "$script_path"
			exit 0
			;;
		*) problem="unknown argument: $1" ;;
		esac
		shift
	done
	case $dry_run$staging$resuming in 11*) problem=${problem:-'give only one of --check, --stage and --resume'} ;; esac
	if [ "$problem" ]; then
		printf '%s\n' "$problem" "$usage" >&2
		exit 2
	fi
	[ -z "$wants_status" ] || show_status
}

# Refuses a node that the script was not compiled for, or cannot run on.
check_node() {
	[ "$(uname -sm)" = "Linux $machine" ] || die "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
	is_platform || die "compiled for $platform, which this is not: see rolec_platform"
	[ "$(id -u)" = 0 ] || die "a task has become: run this as root"
	local program missing=
	[ "$dry_run" ] || programs="$programs flock"
	[ -z "$diffing" ] || programs="$programs diff"
	for program in $programs; do
		has_program "$program" || missing="$missing $program"
	done
	[ -z "$missing" ] || die "install these programs first:$missing"
	check_state_version
}

# has_program NAME[|NAME...]
has_program() {
	local IFS='|:' name folder
	for name in $1; do
		for folder in $PATH; do
			[ ! -x "$folder/$name" ] || return 0
		done
	done
	return 1
}

# Compares /etc/os-release with the settings.
is_platform() (
	ID= ID_LIKE= VERSION_ID=
	# shellcheck source=/dev/null
	. /etc/os-release
	case " $ID ${os_clones:+$ID_LIKE} " in *" $os_id "*) ;; *) exit 1 ;; esac
	case $VERSION_ID. in "${os_version:+$os_version.}"*) ;; *) exit 1 ;; esac
)

# launch PROGRAM ARG...
# Replaces this subshell by a program, under the call's user and environment.
# Unless $exact_path is set, a task's PATH cannot hide the runtime's own tools.
launch() {
	note_process
	exec "$@"
}

# try PROGRAM ARG...
try() {
	message=$(launch "$@" 2>&1) || fail "${message:-$1 failed}"
}

# Tasks start in the home directory, as under Ansible.
go_home() {
	cd 2>/dev/null || cd / || exit
}

# Sets $r to a new path in $work.
scratch() {
	count_scratch=$((count_scratch + 1))
	r=$work/$count_scratch
}

# Prints the caller's content= or encoded= option.
print_content() {
	printf %s "$content"
}

# claim_file PATH
# Notes which playbook and play write a file, for a later --prune.
claim_file() {
	[ "$playbook" ] && [ -z "$dry_run" ] || return 0
	case $1 in *"$NL"*) return 0 ;; esac
	[ -e "$state/claims" ] || (umask 077 && true >"$state/claims") || fail "cannot write to $state" || return
	printf '%s\n' "$playbook|$play_name|$notify|$1" >>"$state/claims" || fail "cannot write to $state"
}

# Moves the claims to $state/owners, if it lacks them. To look for each there at once would take quadratic time.
settle_claims() {
	[ -s "$state/claims" ] || return 0
	# shellcheck disable=SC2094
	(umask 077 && exec awk '!seen[$0]++ && FILENAME != ARGV[1]' "$state/owners" "$state/claims" >>"$state/owners") && true >"$state/claims"
}

# look_up KEY 'KEY=VALUE...'
look_up() {
	case " $2" in *" $1="*) ;; *) return 1 ;; esac
	r=" $2"
	r=${r#*" $1="}
	r=${r%% *}
}

# Under --prune, runs a task for each file that rolec wrote and no play uses.
prune_files() {
	[ "$pruning" ] && [ -s "$state/files" ] || return 0
	if [ "$unprunable" ]; then
		printf 'warning: nothing is pruned, as %s\n' "$unprunable" >&2
		return 0
	fi
	local record origin digest path debts seeking= records="$work/records"
	[ "$dry_run" ] || settle_claims || die "cannot write to $state"
	{ list_file_records >"$records.all" && drop_named_records "$records.all" >"$records"; } || die "cannot read $state/files"
	while IFS= read -r record <&7; do
		origin=${record%% *} record=${record#* }
		digest=${record%% *} path=${record#* }
		is_there "$path" || continue
		is_in_use "$path" || ! is_in_reach || task "prune : $path" "$state/files" prune_file 7<&- || return
	done 7<"$records"
}

# drop_named_records FILE
# Prints the records but for those whose path is itself in $in_use, as most are.
drop_named_records() {
	printf '%s\n' "$in_use" | awk '
		FILENAME != ARGV[2] { if (!index($0, "\\")) named[$0] = 1; next }
		!(substr($0, length($1 $2) + 3) in named)
	' - "$1"
}

# is_in_use PATH
# $in_use has a pattern for each file or folder that any play may write or read.
is_in_use() {
	local IFS="$NL" pattern folder
	for pattern in $in_use; do
		# shellcheck disable=SC2254
		case $1 in $pattern | ${pattern%/}/*) return 0 ;; esac
	done
	# A link may give it, or a folder above it, another name.
	for pattern in $in_use; do
		folder=$1
		while [ "$folder" ]; do
			# shellcheck disable=SC3013
			[ ! "$folder" -ef "$pattern" ] || return 0
			folder=${folder%/*}
		done
	done
	return 1
}

# Reports whether $path is this run's business. Sets $debts to what its tasks
# notified, and $origin to why it must stay, if its claims say so.
is_in_reach() {
	local claim name rest mine= reached= others=
	debts=
	cat "$state/owners" "$state/claims" 2>/dev/null | grep -aF -e "|$path" >"$work/claims" || [ $? = 1 ] || die "cannot write to $work"
	while IFS= read -r claim; do
		[ "${claim#*|*|*|}" = "$path" ] || continue
		rest=${claim#*|}
		name=${rest%%|*} rest=${rest#*|}
		if [ "${claim%%|*}" != "$playbook" ]; then
			others=1
			continue
		fi
		mine=1 debts="$debts ${rest%%|*}"
		case "$play_names " in
		*"=$name "*) [ -z "$only_play" ] || { look_up "$only_play" "$play_names" && [ "$r" = "$name" ]; } ;;
		*) [ -z "$only_play" ] || [ "$pruning" = orphans ] ;;
		esac && reached=1
	done <"$work/claims"
	case $mine:$others in
	:) origin=unclaimed && { [ -z "$only_play" ] || [ "$pruning" = orphans ]; } ;;
	1:1) origin=shared && [ "$reached" ] ;;
	*) [ "$reached" ] ;;
	esac
}

# Removes $path, or says why it stays.
prune_file() {
	case $origin in
	created) { [ -f "$path" ] && [ ! -L "$path" ] && has_digest "$path" sha256 "$digest"; } || say 'kept: it was modified after rolec wrote it' ;;
	replaced) say 'kept: it was there before rolec' ;;
	preloaded) say 'kept: a boot format wrote it, maybe over another' ;;
	unclaimed) say 'kept: it is not known which playbook wrote it' ;;
	shared) say 'kept: another playbook writes it too' && drop_lines "$state/owners" "$playbook|" '|' 3 ;;
	*) say 'kept: its origin is unknown' ;;
	esac
	[ "$task_notes" ] || call remove_pruned
}

# Removes $path, and owes the restarts that follow from that.
remove_pruned() {
	local IFS=' ' debt unit= stops=
	find_pruned_unit
	[ -z "$stops" ] || task_live=1
	is_live "$path" && task_live=1
	if [ "$unit" ]; then
		debts="$debts daemon-reload"
		if [ "$stops" ]; then
			debts=daemon-reload
		elif look_up "$unit" "$restarters" && [ "${r%%,*}" -ge "${only_play:-0}" ]; then
			# The handler of an earlier play would not run before the next rollout.
			debts="$debts $(printf %s "${r#*,}" | tr , ' ')"
		else
			debts="$debts unit=$unit"
		fi
	fi
	# They are paid as inherited debts are: once the plays have restored all other files.
	for debt in $debts; do
		case " daemon-reload unit=$unit $handlers " in *" $debt "*) notify="$notify $debt" ;; esac
	done
	pruned_debts="$pruned_debts$notify "
	changing && incur_debts
	notify= task_debts=
	[ -z "$check" ] || return 0
	[ -z "$stops" ] || retire_unit || return
	try rm -f "$path" && drop_lines "$state/files" '' ' ' 2 && drop_lines "$state/owners" '' '|' 3
}

# is_live PATH
is_live() {
	local IFS="$NL" folder
	for folder in $live_paths; do
		case $1 in "$folder" | "$folder"/*) return 0 ;; esac
	done
	return 1
}

# Sets $unit if $path is a unit's file or drop-in, and $stops if no other file defines that unit.
find_pruned_unit() {
	local folder
	for folder in $unit_folders; do
		case ${path#"$folder"/} in
		/* | */*/*) ;;
		?*.?*.d/*.conf) unit=${path%.d/*} ;;
		*/*) ;;
		*.service | *.socket | *.timer | *.path | *.mount | *.automount | *.swap) unit=$path stops=1 ;;
		esac
	done
	unit=${unit##*/}
	[ -z "$stops" ] || for folder in $unit_folders; do
		# shellcheck disable=SC3013
		[ "$folder/$unit" -ef "$path" ] || { [ ! -e "$folder/$unit" ] && ! is_in_use "$folder/$unit"; } || stops=
	done
}

# instances_of UNIT
instances_of() {
	case $1 in *@.*) r=${1%%@.*}@\*.${1##*@.} ;; *) r=$1 ;; esac
}

# Stops and disables $unit.
retire_unit() {
	instances_of "$unit"
	[ ! -d /run/systemd/system ] || try systemctl stop -- "$r" || return
	try systemctl disable -- "$unit"
}

# drop_lines FILE PREFIX SEPARATOR FIELDS
# Drops the lines that start with the prefix, and have $path after so many fields.
drop_lines() {
	[ -z "$dry_run" ] || return 0
	{ (umask 077 && PREFIX=$2 DROPPED=$path awk -v separator="$3" -v fields="$4" '
		{ rest = $0; for (i = 0; i < fields; i++) rest = substr(rest, index(rest, separator) + 1) }
		rest != ENVIRON["DROPPED"] || substr($0, 1, length(ENVIRON["PREFIX"])) != ENVIRON["PREFIX"]
	' "$1" >"$work/kept") && mv "$work/kept" "$1"; } || fail "cannot write to $state"
}

# Restarts the units that have lost a drop-in, and that no handler restarts.
restart_pruned_units() {
	local IFS=' ' debt resumed seen=' '
	has_arrived pruned || return 0
	set +f
	set -- "$state"/debts/unit=*
	set -f
	# shellcheck disable=SC2086
	for debt in "$@" $pruned_debts; do
		debt=${debt##*/}
		case $debt$seen in *" $debt "*) continue ;; unit=*) is_inherited "$debt" || continue ;; *) continue ;; esac
		seen="$seen$debt "
		announce handler "$debt"
		task "prune : Restart ${debt#unit=}" "$state/debts" task_live=1 task_step=pruned call restart_running "${debt#unit=}" || return
		clear_debt "$debt"
	done
}

# restart_running UNIT
restart_running() {
	instances_of "$1"
	set -- "$r"
	systemctl is-active -- "$1" 2>/dev/null | grep -Eq '^(activ|reload)' || return 0
	! changing || { reload_systemd && try systemctl try-restart -- "$1"; }
}

remove_resume_unit() {
	systemctl disable "$resume_unit" >/dev/null 2>&1
	rm -f "$resume_unit_file" "$resume_session"
}

# Clears away what was for a reboot whose place has since been dropped.
forget_reboot() {
	[ -L "$state/reboot" ] && [ ! -e "$state/reboot" ] || return 0
	! grep -qsF "\"$state/reboot\"" "$resume_unit_file" || remove_resume_unit
	rm -f "$state/reboot"
}

# install_file PATH SOURCE [record]
# Gives a path the content of a file, if it differs, and the attributes. The
# path is absolute, and a link there is replaced: follow_link comes first.
# "record" notes it as a file that rolec manages as a whole.
install_file() {
	local staged= origin=created
	# A file that takes the place of a link is not one that rolec has brought.
	[ ! -L "$1" ] || set -- "$1" "$2"
	[ -z "$3" ] || claim_file "$1" || return
	if [ -f "$1" ] && [ ! -L "$1" ]; then
		origin=replaced
		[ "$1" != "$2" ] || { set_attributes "$1"; return; }
		if cmp -s "$1" "$2"; then
			set_attributes "$1"
			return
		fi
	fi
	show_diff "$1" "$1" "$2"
	changing || return 0
	[ -d "${1%/*}/" ] || fail "Destination directory ${1%/*} does not exist" || return
	replace_file "$1" "$2" || {
		discard_staged
		return 1
	}
	[ -z "$3" ] || record_file "$1" "$origin"
}

# replace_file PATH SOURCE
replace_file() {
	stage "$1" || return
	# shellcheck disable=SC2016
	try sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2" || return
	if [ "$origin" = replaced ]; then
		# ACLs, extended attributes and the SELinux label, where cp is GNU's.
		try cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
		# Only root can give a file away, and Ansible goes on without.
		try chown "$(stat -c %u:%g "$1")" "$staged"
		try chmod "$(stat -c %a "$1")" "$staged"
	else
		try chmod '=rw' "$staged"
	fi || return
	label_staged "$1" "$2"
	set_attributes "$staged" || return
	commit_staged "$1"
}

# stage PATH
# Sets $staged to the path's name in a hidden, private folder beside it, where a
# file can pass through other modes and owners. The folder is noted first, so that
# the next run deletes what a killed one has left there.
stage() {
	staged=${1%/*}/.rolec-$$
	[ -z "$dry_run" ] || create_state
	printf %s "$staged" >"$state/staged" || fail "cannot write to $state" || return
	# shellcheck disable=SC2016
	try sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged" || return
	# The kernel labels what is new by its name and its folder's label.
	copy_label "${1%/*}/" "$staged"
	staged=$staged/${1##*/}
}

# commit_staged PATH
commit_staged() {
	try mv -fT "$staged" "$1" && discard_staged
}

# Deletes what this run, or a killed one, has left beside a path.
discard_staged() {
	[ -s "$state/staged" ] || return 0
	r=$(cat "$state/staged")
	# A note that a full disk has cut short names something else.
	case ${r##*/} in .rolec-*) (launch rm -rf "$r") ;; esac
	true >"$state/staged"
}

# stop_here REASON [TITLE]
# Saves the place of the present task or handler. Once it is reached again, $resumed is the reason.
stop_here() {
	local IFS=' ' variable stop_reason="$1" stop_title="${2-}" stop_step="$task_step" stop_failures="$failed_parts" stop_view="$in_view"
	identify_run "$1"
	local stop_identity="$r"
	open_journal places
	scratch
	set -- "$r"
	# shellcheck disable=SC2086
	save_values "$1" $STOP $PROGRESS $variables
	[ ! -e "$place" ] || discard "$place"
	{ mv "$1" "$place" && sync "$place" "$journal/places"; } || unwritable
}

# Loads the place, if there is one.
go_on() {
	[ -d "$place" ] || return 0
	load_values "$place" "$STOP $PROGRESS $variables"
	seeking=${stop_step:+1}
	# A run that fails from here on starts from the top. A reboot's task drops its place when it ends.
	[ "$stop_reason" = reboot ] || discard "$place"
}

# has_arrived STEP
# Is false for the steps that a resumed run skips.
has_arrived() {
	[ "$seeking" ] || return 0
	[ "$1" = "$stop_step" ] || return 1
	seeking= resumed=$stop_reason
}

# identify_run REASON
# A run can go on only from the same script, and a staged one only before any reboot.
identify_run() {
	[ "$script_path" ] || die 'to stop and go on later, this script must be a file'
	r=$(sha256sum <"$script_path")
	[ "$1" != stage ] || r="$r $(cat /proc/sys/kernel/random/boot_id 2>/dev/null)"
}

# is_own_place FOLDER
is_own_place() {
	local stop_reason= stop_identity=
	[ -d "$1" ] || return 1
	load_values "$1" 'stop_reason stop_identity'
	identify_run "$stop_reason"
	[ "$r" = "$stop_identity" ]
}

# Acts on --stage and --resume, and drops the places that this run makes useless.
choose_place() {
	local asked_pruning="$pruning" asked_diffing="$diffing"
	[ -z "$staging$resuming" ] || identify_run stage
	if [ -z "$resuming" ]; then
		drop_places
	elif is_own_place "$place"; then
		go_on
		pruning=${asked_pruning:-$pruning} diffing=${asked_diffing:-$diffing}
	elif was_staged_whole; then
		finish
	else
		die 'this script has staged nothing here, for these plays and since the last boot, and awaits no reboot: run it without --resume'
	fi
}

# Staging keeps its own place, and those of later plays: a rollout that is run again stages the earlier plays first.
drop_places() {
	local other stop_title
	[ ! -e "$state/staged-whole" ] || rm -f "$state/staged-whole"
	set +f
	set -f -- "$journal"/places/*
	for other; do
		[ -d "$other" ] || continue
		if [ "$staging" ] && is_own_place "$other"; then
			case $only_play:${other##*/} in
			:all) continue ;;
			[0-9]*:[0-9]*) [ "${other##*/}" -lt "$only_play" ] || continue ;;
			esac
		fi
		echo 'warning: a run that was waiting for --resume is dropped: this one starts from the top, and does what that one owed' >&2
		discard "$other"
	done
	[ -d "$place" ] || return 0
	[ -z "$pruning" ] || save_values "$place" pruning
	load_values "$place" stop_title
	end_staging "$stop_title"
}

# hold TITLE
# Ends a staged run before something that restarts.
hold() {
	[ "$staging" ] || return 0
	[ "$count_failed" = 0 ] || finish
	stop_here stage "$1"
	end_staging "$1"
}

# end_staging TITLE
end_staging() {
	echo "$STAGED" >"$state/last-run" || unwritable
	announce held
	printf 'staged up to %s: go on with --resume\n' "$1"
	locked=
	finish
}

# Notes that --stage has met no restart, so that --resume has nothing to do.
note_staged_whole() {
	[ "$staging" ] && [ "$count_failed" = 0 ] || return 0
	identify_run stage
	echo "$r $only_play" >"$state/staged-whole" || unwritable
}

was_staged_whole() {
	identify_run stage
	[ "$(cat "$state/staged-whole" 2>/dev/null)" = "$r $only_play" ]
}

# is_secret PATH...
is_secret() {
	local name
	for name; do
		! grep -Fqsx -e "$name" "$state/secret-files" || return 0
	done
	return 1
}

# Makes the state folder, for its owner alone.
create_state() {
	[ ! -d "$state/debts" ] || [ ! -s "$state/version" ] || return 0
	(umask 077 && mkdir -p "$state/debts" && { [ -s "$state/version" ] || echo 1 >"$state/version"; }) && return
	die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
}

# The kernel drops the lock when the run ends, however it ends.
lock_state() {
	create_state
	[ -w "$state" ] || die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
	exec 9>>"$state/lock"
	take_lock || die "another run holds $state/lock"
	discard_staged
	work=$state/work
	[ ! -e "$work" ] && [ ! -L "$work" ] || rm -rf "$work"
	mkdir -m 700 "$work" || exit
}

# Refuses a state folder of another format.
check_state_version() {
	local version=
	[ ! -r "$state/version" ] || read -r version <"$state/version"
	case ${version:-1} in
	1 | 2) ;;
	*) die "$state has format $version, and this script knows only 1 and 2: compile it with a newer rolec" ;;
	esac
}

# Keeps the revision that the node booted with from overwriting this one. The
# script goes last, so that a run killed in between starts over.
retire_boot_unit() {
	[ -e "$state/boot.sh" ] || { [ -e "$state/booted" ] && [ -e "$boot_unit_file" ]; } || return 0
	if [ -e "$boot_unit_file" ]; then
		message=$(systemctl disable "$boot_unit" 2>&1 && rm -f "$boot_session" "$boot_unit_file" 2>&1) || die "cannot remove $boot_unit: $message"
	fi
	# Without its file, the unit no longer refuses to stop, and a stop ends all that it runs.
	# So one that has finished is spared while it has any daemons.
	if systemctl daemon-reload 2>/dev/null && { [ ! -e "$state/booted" ] || ! boot_has_daemons; }; then
		message=$(systemctl stop "$boot_unit" 2>&1) || ! systemctl --quiet is-active "$boot_unit" || die "cannot stop $boot_unit: $message"
		systemctl reset-failed "$boot_unit" 2>/dev/null
	fi
	rm -f "$state/secrets"
	rm -rf "$state/wanted" "$state/waiting" "$state/preload" "$state/places" "$state/boot.sh" || die "cannot delete $state/boot.sh"
}

# The second path is that of cgroup v1.
boot_has_daemons() {
	r=$(systemctl show --property=ControlGroup --value "$boot_unit")
	[ "$r" ] && grep -qs . "/sys/fs/cgroup$r/cgroup.procs" "/sys/fs/cgroup/systemd$r/cgroup.procs"
}

# record_file PATH created|replaced
# Notes its digest, so that --prune can tell whether it was modified since.
record_file() {
	case $1 in *"$NL"*) return 0 ;; esac
	r=$(sha256sum <"$1") && (umask 077 && printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
	return 0
}

# Leaves one line for each path in $state/files.
compact_file_records() {
	[ -s "$state/files" ] || return 0
	(umask 077 && list_file_records >"$work/files") && mv "$work/files" "$state/files"
}

# Prints a line for each path, with its first origin and its last digest.
list_file_records() {
	awk '
		{ path = substr($0, length($1 $2) + 3); digest[path] = $2 }
		!(path in origin) { order[++paths] = path; origin[path] = $1 }
		END { for (i = 1; i <= paths; i++) print origin[order[i]], digest[order[i]], order[i] }
	' "$state/files"
}

# Prints what is unfinished, and exits with 1 if anything is.
show_status() {
	local unfinished=0 folder
	if [ -d "$state" ] && [ ! -x "$state" ]; then
		printf 'error: cannot read %s: run this as root\n' "$state" >&2
		exit 1
	fi
	check_state_version
	printf 'state: %s\n' "$state"
	[ -e "$state/version" ] || echo 'nothing has been applied'
	if [ -e "$state/booted" ]; then
		echo 'boot: finished'
	elif [ -e "$state/boot.sh" ]; then
		echo "boot: not finished; see journalctl -u $boot_unit"
		unfinished=1
	fi
	if [ -s "$state/last-run" ]; then
		read -r r <"$state/last-run"
		printf 'last run: %s\n' "$r"
		has_suffix "$r" ' failed=0' || unfinished=1
	fi
	show_journal "$state"
	set +f
	set -f -- "$state"/journal/*
	for folder; do
		[ -d "$folder" ] || continue
		printf 'playbook: %s\n' "${folder##*/}"
		show_journal "$folder"
	done
	exit "$unfinished"
}

# show_journal FOLDER
show_journal() {
	local name stop_title
	list_owed "$1"
	for name in $r; do
		printf 'owed: %s\n' "$name"
		unfinished=1
	done
	set +f
	set -f -- "$1"/places/*
	for name; do
		[ -d "$name" ] || continue
		load_values "$name" stop_title
		printf 'stopped at: %s\n' "$stop_title"
		unfinished=1
	done
}

# list_owed FOLDER
# Sets $r to the handlers and tasks that a journal owes.
list_owed() {
	local path name names=
	set +f
	set -f -- "$1"/debts/* "$1"/changes/*
	for path; do
		[ -e "$path" ] || continue
		if [ -d "$path" ]; then find_waiting "$path"; else r=${path##*/}; fi
		for name in $r; do
			has_word "$names" "$name" || names="$names $name"
		done
	done
	r=$names
}

# announce EVENT [TEXT]
# Under --mark, prints a line for the program that runs this script.
announce() {
	[ -z "$event_mark" ] || printf '%s %s %s\n' "$event_mark" "$1" "${2-}"
}

# The debts at the top of the state folder are this playbook's only if it knows them.
announce_owed() {
	[ "$event_mark" ] || return 0
	local IFS=' ' name
	list_owed "$state"
	for name in $r; do
		case $name in daemon-reload | unit=*) ;; *) has_word "$handlers" "$name" || continue ;; esac
		announce owed "$name"
	done
	list_owed "$journal"
	for name in $r; do
		announce owed "$name"
	done
}

# survey content=PATH|target=PATH|attributes=PATH...
# Notes the attributes of all these paths, the content of files and the target of
# links, with one program for each of the three.
survey() {
	local IFS="$US" entry paths= files= links= file_numbers= link_numbers= count=0 status size largest=65536
	end_survey
	for entry; do
		absolute_path "${entry#*=}"
		case $r in *"$US"*) continue ;; esac
		is_there "$r" || continue
		count=$((count + 1)) paths=$paths$r$US
		eval "survey_path_$count=\$r survey_kind_$count=\${entry%%=*} survey_text_$count="
	done
	# shellcheck disable=SC2086
	[ "$paths" ] && r=$(stat -c '%f %u %g %s' $paths 2>/dev/null) || return 0
	IFS=$NL
	# shellcheck disable=SC2086
	set -- $r
	[ $# = "$count" ] || return 0
	for status; do
		surveyed=$((surveyed + 1)) size=${status##* }
		eval "survey_status_$surveyed=\$status entry=\$survey_kind_$surveyed r=\$survey_path_$surveyed"
		# The file type comes first: 8 is a regular file, and a is a link. For a large file, cmp is faster.
		case $entry:$status in
		content:8*) [ "$size" -gt "$largest" ] || files=$files$r$US$work/separator$US file_numbers="$file_numbers $surveyed" ;;
		target:a*) links=$links$r$US link_numbers="$link_numbers $surveyed" ;;
		esac
	done
	[ -z "$files" ] || { printf %s "$US" >"$work/separator" && survey_texts "$file_numbers" "$US" "$files" head -qc "$largest"; }
	[ -z "$links" ] || survey_texts "$link_numbers" "$NL" "$links" readlink
	return 0
} 2>/dev/null

# survey_texts 'NUMBER...' SEPARATOR PATHS COMMAND...
# Notes what a program prints for each path. The sizes show if a text has held the
# separator or a NUL, which a shell drops. BusyBox's readlink fails for several links.
survey_texts() {
	local IFS="$US" numbers="$1" separator="$2" paths="$3" number status
	shift 3
	# shellcheck disable=SC2086
	r=$("$@" $paths) || return
	IFS=$separator
	# shellcheck disable=SC2086
	set -- $r
	IFS=' '
	for number in $numbers; do
		eval "status=\$survey_status_$number survey_text_$number==\$1"
		[ $# != 0 ] && [ "${status##* }" = "${#1}" ] || { end_survey && return; }
		shift
	done
}

# From here on, each task looks for itself.
end_survey() {
	surveyed=0 survey_at=1 survey_owners=' user:root=0 group:root=0 '
}

# recall_path PATH
# Sets $seen_mode (in hex, with the type), $seen_user, $seen_group and $seen_text
# (after a "=", if it was read). Tasks mostly ask in the survey's order.
recall_path() {
	local IFS=' ' left="$surveyed" seen
	while [ "$left" != 0 ]; do
		eval "seen=\$survey_path_$survey_at"
		if [ "$seen" = "$1" ]; then
			eval "seen_text=\$survey_text_$survey_at seen=\$survey_status_$survey_at"
			# shellcheck disable=SC2086
			set -- $seen
			seen_mode=$1 seen_user=$2 seen_group=$3
			return 0
		fi
		left=$((left - 1)) survey_at=$((survey_at % surveyed + 1))
	done
	return 1
}

# seen_holding PATH TEXT
# Tells whether the survey saw a file with that content, or a link with that target.
seen_holding() {
	recall_path "$1" && [ "$seen_text" = "=$2" ]
}

# seen_with_attributes PATH [BITS]
seen_with_attributes() {
	recall_path "$1" && { [ -z "$2" ] || [ "$((0x$seen_mode & 07777))" = "$((0$2))" ]; } &&
		is_owner "$1" user "$owner" "$seen_user" && is_owner "$1" group "$group" "$seen_group"
}

# is_owner PATH user|group NAME ID
# Two IDs can go by one name, so each name is tried once, on a path with that ID.
is_owner() {
	[ "$3" ] || return 0
	case $3 in *[=\ ]*) return 1 ;; esac
	case $survey_owners in *" $2:$3=$4 "*) return 0 ;; esac
	[ "$(find "$1" -prune "-$2" "$3" "-$2" "$4" 2>/dev/null)" ] && survey_owners="$survey_owners$2:$3=$4 "
}

# task NAME FILE:LINE [OPTION=VALUE...] COMMAND...
# Runs, reports and counts a task. At boot it has no FILE:LINE.
task() {
	local task_name="$1" task_place="$2"
	local task_item= task_result=skipped task_changed= task_errors= task_notes= task_debts= task_began= notify=
	local check="$check"
	local task_live=
	local task_step= resumed=
	shift
	shift
	while [ "${1#*=}" != "$1" ]; do
		local "${1?}"
		shift
	done
	has_arrived "$task_step" || return 0
	announce start "$task_name"
	"$@" ||
		task_errors=$task_errors$task_place:\ $message$NL
	[ -z "$task_changed" ] || task_result=changed
	[ -z "$task_errors" ] || task_result=failed
	[ -z "$event_mark" ] || printf '%s task ' "$event_mark"
	printf '%-8s%s\n%s' "$task_result" "$task_name" "$task_notes"
	printf %s "$task_errors" >&2
	settle_debts
	case $task_result in
	skipped) ;;
	failed)
		count_failed=$((count_failed + 1))
		return 1
		;;
	*) count_ok=$((count_ok + 1)) count_changed=$((count_changed + ${task_changed:-0})) ;;
	esac
}

# call COMMAND...
# Runs a module once. Its failure fails the task, but only after the other calls.
# As in Ansible, a call that fails is no change, unless it sets $changed_anyway.
call() {
	changed= changed_anyway= skipped= settled= message= detail=
	"$@" ||
		changed=$changed_anyway task_errors=$task_errors$task_place:\ ${task_item:+($task_item) }${message:-failed}${detail:+: $detail}$NL
	[ "$skipped" ] || task_result=ok
	task_changed=${changed:-$task_changed}
}

# call_for ITEM COMMAND...
call_for() {
	local task_item="$1"
	shift
	call "$@"
}

# Comes before the first change that a call makes, and is false in check mode.
changing() {
	changed=1
	[ -z "$check" ] || return 1
	end_survey
	[ -z "$task_live" ] || hold "$task_name"
	task_began=1
	incur_debts
}

# fail MESSAGE
fail() {
	message=$1
	return 1
}

# say TEXT
# Shows it under the task's line.
say() {
	task_notes="$task_notes        $1$NL"
}

# has_word 'WORD...' WORD
has_word() {
	case " $1 " in *" $2 "*) ;; *) return 1 ;; esac
}

# store VARIABLE VALUE
# Sets a variable, unless its name is empty.
store() {
	[ -z "$1" ] || eval "$1=\$2"
}

# show_diff LABEL OLD NEW
show_diff() {
	[ "$diffing" ] || return 0
	local old="$2" new="$3" difference
	if is_secret "$@"; then
		task_notes="$task_notes        (the difference is hidden, as the file holds a secret)$NL"
		return
	fi
	[ -f "$old" ] || old=/dev/null
	[ -f "$new" ] || new=/dev/null
	difference=$(diff -u -L "before: $1" -L "after: $1" -- "$old" "$new" 2>&1 | tr -d '\000')
	task_notes=$task_notes${difference:+$difference$NL}
}

has_suffix() {
	case $1 in *"$2") ;; *) return 1 ;; esac
}

# systemd_unit [name=] [to=start|stop|restart|reload] [enabled=yes|no] [masked=yes|no]
#     [daemon_reload=1] [daemon_reexec=1] [no_block=1] [force=1] [scope=] [properties=VARIABLE]
systemd_unit() {
	local name= to= enabled= daemon_reload= shown "$@"
	# An image that is being built has no systemd to reload, but can have units enabled.
	reload_systemd "$daemon_reload" || [ ! -d /run/systemd/system ] || return
	[ "$name" ] || [ "$to$enabled" ] || return 0
	case $name in '' | *[*?[]*) fail "'$name' is not the name of one unit" || return ;; esac
	# To cut a value out of all the properties takes the shell five times as long as systemctl runs.
	set -- --property=LoadState,ActiveState
	ask_systemd show "$@" -- "$name"
	shown=$NL$message$NL
	# An earlier task of a dry run might have made the unit.
	case $dry_run:$count_changed:${to:-$enabled}$shown in
	1:[1-9]*:[a-z]*"${NL}LoadState=not-found"*) changed=1 && return ;;
	esac
	case ${to:-$enabled}$shown in
	[a-z]*"${NL}LoadState=not-found"*) fail "Could not find the requested service $name: host" || return ;;
	esac
	if [ "$enabled" ]; then
		r=no
		! ask_systemd is-enabled -- "$name" || case $message in enabled-runtime | indirect | alias) ;; *) r=yes ;; esac
		[ "$r" = "$enabled" ] || change_unit enable || return
	fi
	[ "$to" ] || return 0
	r=${shown#*"$NL"ActiveState=}
	case $to:$r in
	start:activ*) ;;
	*:activ*) change_unit "$to" ;;
	*:[a-z]*) change_unit start ;;
	*) fail "Service is in unknown state:$shown" ;;
	esac
}

# change_unit VERB
change_unit() {
	changing || return 0
	ask_systemd "$1" -- "$name" && return
	detail=$(systemctl status -n 0 -- "$name" 2>&1; journalctl -q -n 20 -u "$name" 2>&1)
	fail "Unable to $1 service $name: $message"
}

# ask_systemd ARGUMENT...
# Runs systemctl, whose answer is then in $message.
ask_systemd() {
	try systemctl "$@"
}

main "$@"
