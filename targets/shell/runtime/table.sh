# shellcheck shell=sh
# A table is lines of a key, a tab and a value.

TAB='	'

# rows KEY VALUE...
rows() {
	printf '%s\t%s\n' "$@"
}

# table_entry TABLE KEY
table_entry() {
	local IFS="$NL"
	for r in $1; do
		case $r in "$2$TAB"*) r=${r#*"$TAB"} && return ;; esac
	done
	r=
}

# table_number TABLE KEY
table_number() {
	table_entry "$@"
	r=${r%%[!0-9]*}
	r=${r:-0}
}
