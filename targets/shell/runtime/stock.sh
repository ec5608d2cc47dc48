# shellcheck shell=sh
# The stock, in which the node keeps what the playbook would have downloaded and unpacked
# on the controller. $state/stock/SLOT/VERSION is a folder that is never changed, and
# is complete if it is there. The script names the slot, which holds one version.

# stock_download slot= url= [name=] [checksum=] [fixed=1] [force=1] [retries= delay=]
#     [file=VARIABLE] [folder=VARIABLE] and the options of download
# A slot is fixed if it is named after the file's digest.
stock_download() {
	local headers= user= password= basic= cert= key= insecure= direct= no_netrc= keep_encoding= #if transfer
	local pinned= bundled_as= #if pinned
	local force= #if stock_download.force
	local retries=0 delay= #if stock_download.retries
	local slot= url= name= checksum= fixed= file= folder= timeout=10 since= answer answer_name answer_size entry become_user= "$@"
	local version="${fixed:-$url $checksum}"
	#if stock_download.force
	if [ "$force" ]; then
		# It is downloaded once in a run, and its version is its content.
		version=$(cat "$work/$slot" 2>/dev/null) || {
			download_checked || is_missing "$message" || return "$missing"
			version=$answer_name$(sha256sum <"$work/content") && printf %s "$version" >"$work/$slot" || fail "cannot write to $work" || return
		}
	fi
	#end
	if ! is_in_stock "$version"; then
		store "$folder" "$entry"
		store "$file" "$entry/$name"
		[ "$force" ] || #if stock_download.force
			download_checked || is_missing "$message" || return "$missing"
		begin_stock && chmod 644 "$work/content" && mv "$work/content" "$r/${name:-$answer_name}" && keep_stock ||
			fail "cannot write to $state" || return
	fi
	store "$folder" "$entry"
	[ -z "$file" ] || store "$file" "$entry/${name:-$(ls -A "$entry")}"
}

# Is download, with the caller's checksum and retries.
download_checked() {
	[ -z "$checksum" ] || resolve_checksum || return #if loose_checksum
	until download "$url"; do
		#if stock_download.retries
		if [ "$retries" -gt 0 ]; then
			retries=$((retries - 1))
			sleep "$delay"
			continue
		fi
		#end
		return 1
	done
	[ -z "$checksum" ] || is_pinned "$work/content" || fail "The checksum for ${name:-$answer_name} did not match ${checksum#*:}; it was $r."
}

# is_in_stock VERSION
# Sets $entry to where that version of $slot is, or belongs.
is_in_stock() {
	r=$(printf %s "$1" | sha256sum)
	entry=$state/stock/$slot/${r%% *}
	[ -d "$entry" ] || [ -z "$dry_run" ] || entry=$work/stock/$slot/${r%% *} #if apply
	[ -d "$entry" ]
}

# Answers with an empty folder, which keep_stock makes $entry.
begin_stock() {
	r=$work/new/${entry##*/}
	rm -rf "$work/new" && mkdir -p "$r"
}

keep_stock() {
	find "$work/new" -type f -exec sync {} + && drop_stock "${entry%/*}" && mkdir -p "${entry%/*/*}" && mv "$work/new" "${entry%/*}"
}

# drop_stock FOLDER
# It is moved first, so that a killed run leaves no part of it in the stock.
drop_stock() {
	[ ! -e "$1" ] || { mv "$1" "$work/old" && rm -rf "$work/old"; }
}

# stock_tree slot= made_of= folder=VARIABLE -- COMMAND...
# The command lays the tree out, and made_of has all that it reads.
stock_tree() {
	local slot= made_of= folder= entry tree become_user=
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
	if ! is_in_stock "$made_of"; then
		store "$folder" "$entry"
		begin_stock && tree=$r || fail "cannot write to $work" || return
		"$@" || is_missing "$message" || return "$missing"
		keep_stock || fail "cannot write to $state" || return
	fi
	store "$folder" "$entry"
}

# lay_folder [at=]
lay_folder() {
	local at= "$@"
	try mkdir -p "$tree/$at"
}

# lay_copy from= [at=] [mode=]
# As with the module copy, a slash at the end of either path counts.
lay_copy() {
	local from= at= mode= "$@"
	is_stocked "$from" || return
	[ ! -d "$from" ] && [ "${at%/}" = "$at" ] || at=$at/${from##*/}
	if [ -d "$from" ]; then
		try mkdir -p "$tree/$at" && try cp -af --remove-destination "$from/." "$tree/$at"
	else
		at=$tree/$at
		try mkdir -p "${at%/*}" && try rm -f "$at" && try cp "$from" "$at" && try chmod 644 "$at" &&
			{ [ -z "$mode" ] || try chmod "$mode" "$at"; }
	fi
}

# lay_archive archive= [at=] [mode=] [options=LIST] [include=LIST] [exclude=LIST]
lay_archive() {
	local archive= at= mode= options= include= exclude= keep_newer= zip= "$@"
	is_stocked "$archive" || return
	! is_zip || zip=1 #if zip
	try rm -rf "$work/layer" && try mkdir "$work/layer" && extract "$work/layer" -x || return
	# Whoever runs this must be able to delete it again.
	try find "$work/layer" -type d ! -perm -700 -exec chmod u+rwx {} ';' || return
	[ -z "$mode" ] || try find "$work/layer" -type f -exec chmod "$mode" {} + || return
	try mkdir -p "$tree/$at" || return
	if rmdir "$tree/$at" 2>/dev/null; then
		try mv "$work/layer" "$tree${at:+/$at}"
	else
		lay_copy from="$work/layer/" at="$at" && try rm -rf "$work/layer"
	fi
}

# lay_mode mode= [at=] [recurse=1]
lay_mode() {
	local mode= at= recurse= "$@"
	is_stocked "$tree/$at" || return
	if [ -f "$tree/$at" ] || [ "$recurse" ]; then try find "$tree/$at" -type f -exec chmod "$mode" {} +; fi
}

# lay_removal at=
lay_removal() {
	local at= "$@"
	try rm -rf "$tree/$at"
}

# is_stocked PATH
is_stocked() {
	[ -e "$1" ] || fail "Could not find or access '${1##*/}' in what was downloaded"
}

# send_stock stocked= [preserve=1] [keep_links=1] [folder_mode=] and the options of write_file
# Copies a file or a folder as Ansible does one of the controller's.
send_stock() {
	local stocked= preserve= keep_links= folder_mode= path= name= owner= group= selabel= written= holds_file "$@"
	is_stocked "$stocked" || is_missing "$message" || return "$missing"
	if [ ! -d "$stocked" ]; then
		send_file "$@"
		return
	fi
	set -- "${path%/}/" "$@"
	path=$1$name
	send_folder "$@" || return
	store "$written" "$1"
}

# send_file OPTION...
send_file() {
	[ -z "$preserve" ] || set -- "$@" mode="$(stat -Lc %a "$stocked")"
	write_file "$@" stocked="$stocked"
}

# send_folder DEST OPTION...
# Copies what $stocked holds into $path. Sets $holds_file if that includes a file.
send_folder() {
	local from="$stocked" to="${path%/}" stocked path found=
	set +f
	for stocked in "$from"/* "$from"/.[!.]* "$from"/..?*; do
		set -f
		path=$to/${stocked##*/}
		if [ -L "$stocked" ] && { [ "$keep_links" ] || [ ! -e "$stocked" ]; }; then
			make_parents "$path" "$folder_mode" &&
				symbolic_link path="$path" target="$(readlink "$stocked")" force=1 owner="$owner" group="$group" selabel="$selabel"
		elif [ -d "$stocked" ]; then
			send_folder "$@" && found=$found$holds_file
		elif [ -e "$stocked" ]; then
			found=1
			make_parents "$path" "$folder_mode" && send_member "$@"
		fi || return
	done
	holds_file=$found
	# Ansible gives attributes to a folder that exists only if no file implies it.
	[ "$found" ] || [ "$to/" = "$1" ] || directory path="$to" mode="$folder_mode" owner="$owner" group="$group" selabel="$selabel"
}

# send_member DEST OPTION...
send_member() {
	shift
	send_file "$@" path="$path" name=
}

# sweep_stock 'SLOT...'
# Notes the slots of this playbook, and deletes those that no playbook has.
sweep_stock() {
	[ -z "$dry_run" ] && [ -d "$state/stock" ] || return 0
	local wanted slot
	printf '%s ' "$1" >"$state/stock/.for-$playbook" || fail "cannot write to $state" || return
	set +f
	wanted=$(cat "$state/stock"/.for-*)
	set -f -- "$state/stock"/*
	for slot; do
		has_word "$wanted" "${slot##*/}" || drop_stock "$slot" || fail "cannot delete $slot" || return
	done
}
