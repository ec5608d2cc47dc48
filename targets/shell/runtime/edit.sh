# shellcheck shell=sh
# Editing a part of a file. Each runtime/edit_*.awk works out the new text, and
# has options of its own, which are named after the fields of its ir.Change.

# edit_line [expand=1]
# It, edit_block, edit_matches and edit_ini also take the options of edit.
edit_line() {
	edit "$edit_line_awk" write_edited noun=Destination "$@"
}

# edit_block [across=PATTERN]
edit_block() {
	edit "$edit_block_awk" write_edited "$@"
}

# edit_matches [within=PATTERN]
edit_matches() {
	edit "$edit_matches_awk" write_edited "$@"
}

edit_ini() {
	edit "$edit_ini_awk" write_edited "$@"
}

# edit EDITOR WRITER path= [if_missing=ignore|create|create_alone] [link=follow|replace]
#     [mode=] [owner=] [group=] [selabel=] [validate=] [backup=1]
#     [backup_path=VARIABLE] [summary=VARIABLE] [count=VARIABLE] [old_text=VARIABLE] [new_text=VARIABLE] [OPTION=VALUE...]
# WRITER is the function that installs $new, if there is a change. noun= is
# what Ansible's message calls a path that is missing.
edit() {
	local editor="$1" writer="$2" old="$work/old" new="$work/new" report= new_file=
	local old_text= new_text= #if edit.texts
	shift 2
	local selabel= #if labels
	local noun=Path path= if_missing= link= mode= owner= group= validate= backup= backup_path= summary= count= "$@"
	#if edit.results
	store "$summary" ''
	store "$count" 0
	store "$backup_path" ''
	#end
	#if become
	if is_closed "$path" -L; then
		[ "$if_missing" = ignore ] || fail "Permission denied: $path" || return
		store "$summary" 'file not present'
		return
	fi
	#end
	[ "$link" != follow ] || follow_link
	if [ -f "$path" ]; then
		# Only another user's read, or one that will fail, needs a program.
		{ [ -z "$become_user" ] && [ -r "$path" ] && old=$path; } || #if apply
			report=$( (launch cat "$path") 2>&1 >"$old") || fail "$report" || return
	elif [ -e "$path" ]; then
		fail "$path is not a regular file"
		return
	else
		new_file=1 old=/dev/null
		case $if_missing in
		'') is_missing "$noun $path does not exist !" || return "$missing" ;;
		ignore) store "$summary" 'file not present' && return ;;
		esac
	fi
	draft "$@" new_file="$new_file" || return
	#if edit.texts
	[ -z "$old_text$new_text" ] || read_text "$old" || return
	store "$old_text" "$r"
	if [ "$new_text" ] && [ -e "$new" ]; then read_text "$new" || return; fi
	store "$new_text" "$r"
	#end
	store "$summary" "$report" #if edit.results
	case $report in 'Pattern for'*) return ;; esac #if edit_matches.within
	case $report in *'line(s) removed') store "$count" "${report%% *}" ;; esac #if edit.results
	[ -z "$summary" ] || report_attributes #if edit.results
	if [ -e "$new" ]; then
		"$writer"
	elif [ -z "$new_file" ]; then
		set_attributes "$path"
	fi
}

# draft OPTION=VALUE...
# Runs $editor on the file $old. The file $new is made only if there is a change.
# A NUL, which awk cannot keep, becomes a byte that the editor refuses.
draft() {
	[ ! -e "$new" ] || rm -f "$new"
	report=$({
		printf '%s\377' "$@" new="$new"
		printf file=
		tr '\000\377' '\376\376' <"$old" && printf '\377whole=1\377'
	} | run_awk "$edit_awk$editor") || fail "$report"
}

# As in Ansible, the backup of a link that is written through lies beside the link.
write_edited() {
	local backup_of="$path" #if backup
	changing
	[ "$if_missing" != create ] || make_plain_parents || return
	if [ -L "$path" ] && [ "$link" != replace ]; then
		set_attributes "$path" || return
		mode= owner= group=
		selabel= #if labels
		follow_link
	fi
	take_target_attributes && install_file "$path" "$new"
}

make_plain_parents() {
	local owner= group=
	local selabel= #if labels
	make_parents "$path" ''
}

# Adds to the summary as Ansible does. The draft stands in for a new file.
report_attributes() {
	local bits="$mode" sample="$path"
	[ -z "$new_file" ] || sample=$new
	[ ! -L "$path" ] || bits=
	[ -z "$bits" ] || resolve_mode "$sample" #if symbolic
	[ "$editor" != "$edit_ini_awk" ] || return 0 #if edit_ini
	[ ! -e "$sample" ] || {
		has_label && #if labels
			has_attributes "$sample" "$bits"
	} ||
		store "$summary" "${report:+$report and }ownership, perms or SE linux context changed"
}
