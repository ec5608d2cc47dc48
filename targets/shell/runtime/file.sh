# shellcheck shell=sh
# Files, directories and links. Every path is absolute. What takes owner= also takes selabel=.

# write_file path= content=|encoded=|preloaded=|from= [name=] [sha1=] [mode=|mode_of_source=1] [owner=] [group=]
#     [parents=1 [parents_mode=]] [keep=1] [follow=1] [follow_inside=1] [validate=] [backup=1]
#     [written=VARIABLE] [backup_path=VARIABLE] [replaced=VARIABLE]
#     [validator_status=VARIABLE] [validator_stdout=VARIABLE] [validator_stderr=VARIABLE]
write_file() {
	local sha1= mode_of_source= keep= follow= written= #if write_file.sha1 write_file.mode_of_source write_file.keep write_file.follow write_file.written
	local parents= parents_mode= #if write_file.parents
	local validate= backup= backup_path= #if validate backup
	local replaced= #if write_file.replaced
	local validator_status= validator_stdout= validator_stderr= #if validate
	local follow_inside= #if write_file.follow_inside
	local preloaded= #if write_file.preloaded
	local stocked= #if send_stock
	local selabel= #if labels
	local copying= #if write_file.from
	local path= name= content= encoded= from= mode= owner= group= "$@"
	store "$replaced" '' #if write_file.replaced
	store "$validator_status" 0 #if write_file.validator_status
	#if write_file.from
	[ "${1%%=*}" != from ] || [ -e "$from" ] || is_missing "Source $from not found" || return "$missing"
	if [ "$from" ]; then
		[ -f "$from" ] || [ -d "$from" ] || fail "Cannot copy invalid source '$from': not a file" || return
		[ -z "$become_user" ] || (launch test -r "$from") || fail "Source $from not readable" || return #if become
		copying='file'
	fi
	[ -z "$mode_of_source" ] || mode=$(stat -Lc %a "$from") #if write_file.mode_of_source
	#end
	#if copies_directory
	if [ -d "$from" ]; then
		store "$written" "$path" #if write_file.written
		if [ "$keep" ] && [ -e "$path" ]; then return 0; fi #if write_file.keep
		copy_directory
		return
	fi
	#end
	#if write_file.name
	if [ "$name" ] && { [ -d "$path" ] || [ "${path%/}" != "$path" ]; }; then
		path=${path%/}/${name##*/}
	fi
	#end
	if [ "$follow" ] && [ -e "$path" ]; then follow_link; fi #if write_file.follow
	store "$written" "$path" #if write_file.written
	[ ! -d "$path" ] || fail "$path is a directory" || return
	if [ "$keep" ] && is_there "$path"; then return 0; fi #if write_file.keep
	#if survey
	# A file that is known to have the content is its own source.
	if [ -z "$from$encoded" ] && [ -f "$path" ] && [ ! -L "$path" ] && seen_holding "$path" "$content"; then
		from=$path
	fi
	#end
	[ -z "$preloaded" ] || from=$state/preload$preloaded #if write_file.preloaded
	[ -z "$stocked" ] || from=$stocked #if send_stock
	#if write_file.content write_file.encoded
	[ "$from" ] || { from=$work/content && print_content >"$from"; } || fail "cannot write $from" || return
	#end
	[ -z "$sha1" ] || has_digest "$from" sha1 "$sha1" || fail 'Copied file does not match the expected checksum.' || return #if write_file.sha1
	[ -z "$parents" ] || make_parents "$path" "$parents_mode" || return #if write_file.parents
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
	[ -z "$dry_run" ] || [ "$count_changed$task_changed" = 0 ] || changed=1 missing=0 #if apply
	fail "$1"
}

# Merges the directory $from into $path. As in Ansible, $mode is only for the
# top, and the owners are for everything there, copied or not.
copy_directory() {
	local follow_all=
	[ -d "${path%/*}/" ] || [ "${path%/}" != "$path" ] || is_missing "Destination directory ${path%/*} does not exist" || return "$missing"
	path=${path%/}/${from##*/}
	merge_directory "$from" "${path%/}" || return
	[ -d "$path" ] || return 0 #if check
	set_all_owners "$path" && set_attributes "$path"
}

# merge_directory FROM TO
merge_directory() {
	local copying=into_old_folder
	if [ ! -d "$2/" ] && changing; then
		make_parents "$2" '' && try mkdir -m "$(stat -Lc %a "$1")" "$2" || return
		copying=into_new_folder && copy_label "$1/" "$2"
	fi
	local selabel= #if labels
	local entry to mode= owner= group= validate= backup= backup_path=
	(launch test -r "$1/.") || fail "cannot read $1" || return
	set +f
	set -f -- "$2" "$1"/* "$1"/.[!.]* "$1"/..?*
	to=$1
	shift
	for entry; do
		set -- "$to/${entry##*/}"
		r=$entry
		#if write_file.follow_inside
		if [ "$follow_inside" ]; then
			[ ! -L "$entry" ] || [ -e "$entry" ] || fail "the link $entry leads nowhere" || return
			r=
		fi
		#end
		if [ -L "$r" ]; then
			if [ "$(readlink "$entry")" != "$(readlink "$1")" ] && changing; then
				try cp -dfT "$entry" "$1" || return
			fi
			[ "$copying" != into_new_folder ] || copy_label "$entry" "$1"
		elif [ -d "$entry" ]; then
			merge_directory "$entry" "$1"
		elif [ -e "$entry" ]; then
			[ -f "$entry" ] || fail "$entry is not a regular file" || return
			[ -z "$become_user" ] || (launch test -r "$entry") || fail "cannot read $entry" || return #if become
			cmp -s "$entry" "$1" || { mode=$(stat -Lc %a "$entry") && install_file "$1" "$entry"; }
		fi || return
	done
}

# directory path= [mode=] [owner=] [group=] [recurse=1] [no_follow=1]
directory() {
	local recurse= no_follow= #if directory.recurse directory.no_follow
	local selabel= #if labels
	local path= mode= owner= group= "$@"
	#if directory.no_follow
	if [ "$no_follow" ] && [ -L "$path" ]; then
		fail "$path already exists as a link" || return
	fi
	#end
	follow_link
	if [ -d "$path" ]; then
		set_attributes "$path" || return
		[ -z "$recurse" ] || set_tree_attributes #if directory.recurse
	else
		[ "$path" ] || fail 'the path is empty' || return #if absolute_path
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
		stage "$1" && try mkdir "$staged" && set_attributes "$staged" && commit_staged "$1" #if !errand
		#if errand
		# Another host's errand may make the same directory meanwhile.
		stage "$1" && try mkdir "$staged" && set_attributes "$staged" && { commit_staged "$1" || { [ -d "$1/" ] && discard_staged; }; }
		#end
	#if labels
	elif [ "$selabel" ]; then
		create_labelled "$1" mkdir && set_attributes "$1"
	#end
	else
		try mkdir "$1" && set_attributes "$1" #if !errand
		try mkdir -p "$1" && set_attributes "$1" #if errand
	fi && return
	discard_staged
	return 1
}

# make_parents PATH MODE
make_parents() {
	local mode="$2"
	#if labels
	local selabel="$selabel"
	[ -d "${1%/*}/" ] || resolve_label "${1%/*}" || return
	#end
	[ -d "${1%/*}/" ] || ! changing || make_directory "${1%/*}"
}

# Gives the attributes to all that is below $path, and to all that links there lead to.
set_tree_attributes() {
	local follow_all=
	set_all_attributes "$path" || return
	[ -z "$no_follow" ] && [ "$(find "$path" -type l | head -n 1)" ] || return 0
	follow_all=1
	set_all_attributes -L "$path" ! -type l
}

# symbolic_link path= target= [force=1] [follow=1] [mode=] [owner=] [group=]
symbolic_link() {
	local selabel= #if labels
	local path= target= force= follow= mode= owner= group= staged= "$@"
	case $target in /*) r=$target ;; *) r=${path%/*}/$target ;; esac
	#if unforced_link
	[ "$force" ] || [ -e "$r" ] || is_missing "src file does not exist, use 'force=yes' if you really want to create the link: $r" || return "$missing"
	#end
	[ ! -e "$r" ] || resolve_label "$r" || return #if labels
	#if survey
	if [ -z "$follow" ] && [ -L "$path" ] && seen_holding "$path" "$target"; then
		set_attributes "$path"
		return
	fi
	#end
	if [ ! -L "$path" ] || [ "$(readlink "$path")" != "$target" ]; then
		[ "$force" ] || [ -L "$path" ] || [ ! -e "$path" ] || fail "refusing to convert $path to a symlink" || return #if unforced_link
		changing || return 0
		if [ -d "$path" ] && [ ! -L "$path" ]; then try rmdir "$path" || return; fi #if symbolic_link.force
		replace_by_link -s || return
	fi
	#if symbolic_link.follow
	if [ "$follow" ]; then
		[ -e "$path" ] || return 0
		follow_link
	fi
	#end
	set_attributes "$path"
}

# hard_link path= target= [force=1] [mode=] [owner=] [group=]
hard_link() {
	local selabel= follow= #if labels
	local path= target= force= mode= owner= group= staged= "$@"
	[ ! -d "$path" ] || path=${path%/}/${target##*/}
	[ -e "$target" ] || is_missing 'src does not exist' || return "$missing"
	# shellcheck disable=SC3013
	if [ -L "$path" ] || [ ! "$path" -ef "$target" ]; then
		[ "$force" ] || [ -L "$path" ] || [ ! -e "$path" ] || fail 'Cannot link, file exists at destination' || return
		changing || return 0
		replace_by_link || return
	fi
	set_attributes "$path"
}

# replace_by_link [-s]
replace_by_link() {
	stage "$path" && try ln "$@" -- "$target" "$staged" &&
		{ [ "$follow" ] || set_label "$staged"; } && #if labels
		commit_staged "$path" && return
	discard_staged
	return 1
}

# touch_path path= [create=1] [file_only=1] [follow=1] [modified=] [accessed=] [mode=] [owner=] [group=]
touch_path() {
	local selabel= #if labels
	local path= create= file_only= follow= modified= accessed= mode= owner= group= "$@"
	if ! is_there "$path"; then
		[ "$create" ] || is_missing "file ($path) is absent, cannot continue" || return "$missing"
		changing || return 0
		[ -z "$selabel" ] || create_labelled "$path" touch || return #if labels
		try touch "$path" || return
		# As in Ansible, a file that cannot be given its attributes does not stay.
		set_attributes "$path" || {
			(launch rm -f "$path")
			return 1
		}
	fi
	if [ "$follow" ] && [ ! -e "$path" ]; then
		[ -z "$file_only$modified$accessed" ] || fail "$path is a link to nothing"
		return
	fi
	[ -z "$follow" ] || follow_link
	if [ "$file_only" ]; then
		[ ! -L "$path" ] || fail "file ($path) is link, cannot continue" || return
		[ ! -d "$path" ] || fail "file ($path) is directory, cannot continue" || return
	fi
	set_attributes "$path" || return
	#if touch_path.modified
	# Both at once can be set by whoever may write the file, and either alone only by its owner.
	if [ "$modified $accessed" = 'now now' ]; then
		! changing || try touch "$path"
		return
	fi
	#end
	set_time -m %Y "$modified" || return #if touch_path.modified
	set_time -a %X "$accessed" #if touch_path.accessed
}

# set_time TOUCH-OPTION STAT-FORMAT TIME
set_time() {
	case $3 in
	'') ;;
	now) ! changing || try touch "$1" "$path" ;;
	*) [ "$(date -d "@$(stat -Lc "$2" "$path")" +%Y%m%d%H%M.%S)" = "$3" ] || ! changing || try touch "$1" -t "$3" "$path" ;;
	esac
}

# remove_path PATH
remove_path() {
	if [ "${1%/}" != "$1" ] && [ -L "${1%/}" ]; then
		fail "$1 is a link: leave out the last slash" || return
	fi
	! is_closed "$1" || return 0 #if become
	if is_there "$1" && changing; then try rm -rf "$1"; fi
}

# temporary_path [folder=] [prefix=] [suffix=] [is_directory=1] [path=VARIABLE]
temporary_path() {
	local folder= prefix= suffix= is_directory= path= "$@"
	#if check
	if [ "$check" ]; then
		skipped=1
		return
	fi
	#end
	changing
	# BusyBox's mktemp knows no suffix, so the name is only drawn by it.
	# shellcheck disable=SC2016
	try sh -c 'umask 077 && set -C && path=$(mktemp -u "${1:-${TMPDIR:-/tmp}/}$2XXXXXX")$3 &&
		if [ "$4" ]; then mkdir -- "$path"; else true >"$path"; fi && printf %s "$path"' sh "${folder:+${folder%/}/}" "$prefix" "$suffix" "$is_directory" &&
		store "$path" "$message"
}

# has_digest PATH ALGORITHM HEX
has_digest() {
	r=$("${2}sum" <"$1") && r=${r%% *} && [ "$r" = "$3" ]
}
