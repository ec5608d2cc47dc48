# shellcheck shell=sh
# Archives. GNU tar compares an archive with what is on disk. Any other is
# extracted aside and compared there, which is the feature "zip".

# unpack into= archive=|url=|content=|encoded= [creates=] [options=LIST] [include=LIST]
#     [exclude=LIST] [keep_newer=1] [mode=] [owner=] [group=] [selabel=] [members=VARIABLE]
#     and the options of download
unpack() {
	local headers= user= password= basic= cert= key= insecure= direct= no_netrc= keep_encoding= #if transfer
	local url= checksum= timeout=10 since= answer answer_name answer_size #if unpack.url
	local content= encoded= #if unpack.content unpack.encoded
	local options= include= exclude= keep_newer= #if archive_options
	local creates= members= #if unpack.creates unpack.members member_attributes
	local stocked= #if unpack.stocked
	local zip= aside= #if zip
	local selabel= #if labels
	local into= archive= mode= owner= group= "$@"
	#if unpack.creates
	# What a killed run has half extracted does not count.
	! is_closed "$creates" -L || creates= #if become
	if [ -e "$creates" ] && [ "$(cat "$state/unpacking" 2>/dev/null)" != "$creates" ]; then
		skipped=1
		return
	fi
	#end
	[ -d "$into" ] || is_missing "dest '$into' must be an existing dir" || return "$missing"
	[ -z "$url" ] || { archive=$work/content && download "$url"; } || return #if unpack.url
	#if unpack.content unpack.encoded
	[ -z "$content$encoded" ] || { archive=$work/content && print_content >"$archive"; } || fail "cannot write $archive" || return
	#end
	#if unpack.stocked
	if [ "$stocked" ]; then
		is_stocked "$stocked" || is_missing "$message" || return "$missing"
		archive=$stocked
		[ -z "$become_user" ] || { archive=$work/content && cat "$stocked" >"$archive"; } || fail "cannot write $archive" || return #if become
	fi
	#end
	[ -s "$archive" ] || is_missing "Source '$archive' does not exist, or is empty" || return "$missing"
	[ "$archive" != "$work/content" ] || chmod 644 "$archive" #if become
	#if zip
	! is_zip || zip=1
	[ -z "$zip" ] && tar --version 2>/dev/null | grep -q 'GNU tar' || aside=1
	#end
	#if check
	#if task.check
	# Ansible cannot check a tar archive. Only --check does better.
	if [ "$check" ] && [ -z "$dry_run" ] && ! is_zip; then
		skipped=1
		return
	fi
	#end
	#end
	local verdict_file= #if apply
	if
		! is_still_unpacked && #if apply
			archive_differs
	then
		verdict_file= #if apply
		changing || return 0
		#if unpack.creates
		if [ "$creates" ] && [ -z "$dry_run" ]; then
			printf %s "$creates" >"$state/unpacking" || fail "cannot write to $state" || return
		fi
		#end
		extract "$into" -x || return
	fi
	[ -z "$members$mode$owner$group" ] || list_members || return #if unpack.members member_attributes
	[ -z "$mode$owner$group" ] || set_member_attributes || return #if member_attributes
	#if labels
	if [ "$selabel" ] && [ -z "$mode$owner$group" ]; then
		list_members && set_member_attributes || return
	fi
	#end
	[ -z "$members" ] || store "$members" "$(tr '\n' "$US" <"$work/members")" #if unpack.members
	[ -z "$creates" ] || [ "$check" ] || rm -f "$state/unpacking" #if unpack.creates
	note_unpacked #if apply
}

is_zip() {
	[ "$(head -c 4 "$archive" | tr -d '\000')" = "$(printf 'PK\003\004')" ]
}

# extract FOLDER TAR-OPTION...
extract() {
	local file="$archive"
	# The call's user can reach an archive in $work only through a descriptor.
	[ -z "$become_user" ] || [ "$file" != "$work/content" ] || file=/dev/stdin #if become
	#if zip
	if [ "$zip" ]; then
		run_unzip "$@" <"$archive"
		return
	fi
	#end
	#if archive_options
	local IFS="$US" pattern
	# shellcheck disable=SC2086
	set -- "$@" $options
	for pattern in $exclude; do set -- "$@" "--exclude=$pattern"; done
	[ "$keep_newer$2" != 1-x ] || set -- "$@" --keep-newer-files
	# shellcheck disable=SC2086
	set -- "$@" $include
	#end
	try tar -f "$file" -C "$@" <"$archive"
}

# Is false if the archive is in place, but for attributes that the task overrides
# and owners that only root could give.
archive_differs() {
	#if zip
	if [ "$aside" ]; then
		differs_aside
		return
	fi
	#end
	! extract "$into" -d || return
	[ "$(launch id -u)" = 0 ] || local owner=1 group=1 #if apply become
	# A member has no name if --strip-components has taken all of it.
	printf %s "$message" | grep -Evq "^tar: (: |Removing|Ignoring)|: (-${mode:+|Mode}${owner:+|Uid}${group:+|Gid}) differs"
	[ $? != 1 ]
}

# Writes the members' names to $work/members.
list_members() {
	[ -z "$aside" ] || return 0 #if zip
	extract "$into" -t --show-transformed-names --quoting-style=literal --warning=none || return
	printf '%s\n' "$message" | sed '/^tar: Removing leading /d; s,^/,,' >"$work/members"
}

# run_unzip FOLDER -x|-t
run_unzip() {
	local folder="$1"
	[ "$2" = -x ] || {
		try unzip -l "$file"
		return
	}
	set --
	#if archive_options
	[ -z "$keep_newer" ] || fail 'rolec does not support keep_newer for a zip archive' || return
	local IFS="$US"
	# shellcheck disable=SC2086
	set -- $include ${exclude:+-x} $exclude
	# Options stand before the archive, and unzip also takes them from here.
	list_join "$options" ' '
	local UNZIP="$r"
	export UNZIP
	#end
	try unzip -oq "$file" "$@" -d "$folder"
}

# Extracts into $work/aside, and is false if $into has the same.
differs_aside() {
	local format=%F times=%Y
	[ "$mode" ] || format="$format %a"
	if [ -z "$zip" ] && [ "$(launch id -u)" = 0 ]; then
		[ "$owner" ] || format="$format %u"
		[ "$group" ] || format="$format %g"
	fi
	# BusyBox's unzip, which lacks -Z, does not restore times.
	[ -z "$zip" ] || unzip -Z >/dev/null 2>&1 || times=%s
	# Only root can write to $work.
	local become_user=
	[ ! -d "$work/aside" ] || { chmod -R u+rwx "$work/aside" && rm -rf "$work/aside"; }
	mkdir "$work/aside" && extract "$work/aside" -x && list_aside >"$work/members" || return 0
	# Two summaries that failed alike would be equal.
	[ -s "$work/members" ] && r=$(summarise_members "$work/aside") || return 0
	[ "$r" != "$(summarise_members "$into")" ]
}

# Prints the members that are in $work/aside, leaving out the directories that they only imply.
list_aside() {
	extract "$work/aside" -t || return
	printf '%s\n' "$message" >"$work/listing" || return
	(cd "$work/aside" && find . -mindepth 1 \( -type d -exec printf '%s/\n' {} + -o -print \)) | sort | awk '
		NR == FNR { for (name = $0; name ~ /\/$/ && match(name, /[ \/]/); name = substr(name, RSTART + 1)) listed[name]; next }
		{ $0 = substr($0, 3) }
		!/\/$/ || $0 in listed' "$work/listing" -
}

# summarise_members FOLDER
summarise_members() {
	cd "$1" || return
	# shellcheck disable=SC2016
	tr '\n' '\000' <"$work/members" | format=$format times=$times xargs -0r sh -c '
		for name; do shift; set -- "$@" "./$name"; done
		stat -c "%N $format" "$@"
		find "$@" -prune -type f -exec stat -c "$times" {} + -exec sha256sum {} + | sort' sh 2>&1
}

# Gives the attributes to each member, and as Ansible does to the first part of its name.
set_member_attributes() {
	local member follow_all=
	local path="$into" #if labels
	set --
	awk '{ print } sub(/\/.*/, "") && $0 != "" && !seen[$0]++' "$work/members" >"$work/targets" ||
		fail 'cannot list the members' || return
	while IFS= read -r member; do
		set -- "$@" "$into/${member%/}"
		[ $# -lt 200 ] || { set_all_attributes "$@" -prune && set --; } || return
	done <"$work/targets"
	[ $# = 0 ] || set_all_attributes "$@" -prune
}
