# shellcheck shell=sh
# A file that is joined from the files in a folder.

# assemble_file from= path= [regexp=PROGRAM] [skip_hidden=1] [content=|encoded=] [mode=] [owner=] [group=] [selabel=]
#     [validate=] [backup=1] [backup_path=VARIABLE] [sha1=VARIABLE] [md5=VARIABLE]
#     [validated=VARIABLE] [validator_stdout=VARIABLE] [validator_stderr=VARIABLE]
# The content is the delimiter.
assemble_file() {
	local selabel= #if labels
	local validated= validator_stdout= validator_stderr= #if assemble_file.validate
	local assembled="$work/content" from= path= regexp= skip_hidden= content= encoded= sha1= md5=
	local mode= owner= group= validate= backup= backup_path= "$@"
	store "$backup_path" '' #if backup
	store "$validated" '' #if assemble_file.validated
	[ -e "$from" ] || is_missing "Source ($from) does not exist" || return "$missing"
	[ -d "$from" ] || fail "Source ($from) is not a directory" || return
	[ -z "$become_user" ] || { (launch test -r "$from/") && can_enter "$from/"; } || fail "Permission denied: $from" || return #if become
	join_fragments >"$assembled" || return
	r=$(sha1sum <"$assembled") && store "$sha1" "${r%% *}" #if assemble_file.sha1
	r=$(md5sum <"$assembled") && store "$md5" "${r%% *}" #if assemble_file.md5
	[ ! -d "$path" ] || fail "attempted to take checksum of directory: $path" || return
	if [ -L "$path" ] && cmp -s "$path" "$assembled"; then
		set_attributes "$path"
		return
	fi
	#if assemble_file.validate
	[ -z "$validate" ] || cmp -s "$path" "$assembled" || validate_assembled || return
	validate=
	#end
	take_target_attributes && install_file "$path" "$assembled" record
}

# Prints the fragments, with a line end and the delimiter between each two.
join_fragments() {
	local entry early= hidden= late= started= is_open=
	set +f
	set -f -- "$from"/* "$from"/.*
	# A glob is sorted, but leaves out the hidden names, which belong in its middle.
	for entry; do
		[ -f "$entry" ] || continue
		entry=${entry##*/}
		# shellcheck disable=SC3012
		if [ "${entry#.}" != "$entry" ]; then
			[ "$skip_hidden" ] || hidden=$hidden$entry/
		elif [ "x$entry" \< x. ]; then
			early=$early$entry/
		else
			late=$late$entry/
		fi
	done
	r=$early$hidden$late
	[ -z "$regexp" ] || r=$(printf '%s\377%s' "$regexp" "$r" | run_awk "$fragments_awk") || fail "${r##*/}" || return #if assemble_file.regexp
	local IFS=/
	# shellcheck disable=SC2086
	set -- $r
	IFS=" 	$NL"
	for entry; do
		[ -z "$started" ] || { printf %s "$is_open" && print_content; } || fail "cannot write to $work" || return
		{ message=$(launch cat "$from/$entry" 2>&1 >&3) || fail "$message"; } 3>&1 || return
		started=1 is_open=$NL
		if [ -s "$from/$entry" ] && tail -c 1 "$assembled" | read -r _; then is_open=; fi
	done
}

# Unlike other files, this one is validated before its backup is made, and in check mode too.
validate_assembled() {
	local staged="$assembled" verdict
	#if become
	if [ "$become_user" ]; then
		# shellcheck disable=SC2016
		try sh -c 'copy=$(mktemp) && cat >"$copy" && printf %s "$copy"' <"$assembled" || return
		staged=$message
	fi
	#end
	spread "$validate" run_validator
	verdict=$?
	[ "$staged" = "$assembled" ] || (launch rm -f "$staged") #if become
	[ "$verdict" = 0 ] || return 1
	set -- "$r"
	store "$validated" 1 #if assemble_file.validated
	read_text "$1" && store "$validator_stdout" "$r" #if assemble_file.validator_stdout
	read_text "$1.err" && store "$validator_stderr" "$r" #if assemble_file.validator_stderr
	return 0
}
