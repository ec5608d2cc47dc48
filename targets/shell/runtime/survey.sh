# shellcheck shell=sh
# One look at many paths, which only apply.sh has. It can only spare a task the
# programs that would have found all in order: on any doubt, the task runs them.

# How many paths the survey holds, and none once anything may have changed.
surveyed=0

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
