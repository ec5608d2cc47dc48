# shellcheck shell=sh
# A table is lines of a key, a tab and a value. A key may have several lines.

TAB='	'

# read_table COMMAND...
# The command prints a table. It runs in a subshell, and says why it fails on stderr.
read_table() {
	r=$("$@" 2>"$work/why") || fail "cannot gather facts: $(cat "$work/why")"
}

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
