# shellcheck shell=sh
# shellcheck disable=SC3043
# Runs the script of an errand on a delegate, or on the controller. This arrives on the
# standard input of "sh -s", and a last line calls the function.

# do_errand MARK SCRIPT INPUT FLAG...
do_errand() {
	local mark="$1" status
	box=$(mktemp -d) || exit
	trap 'rm -rf "$box"' EXIT
	trap : HUP INT TERM
	(umask 077 && printf %s "$2" >"$box/errand.sh" && printf %s "$3" >"$box/input") || exit
	shift 3
	sh "$box/errand.sh" --input="$box/input" --result="$box/result" "$@" </dev/null 2>&1
	status=$?
	[ ! -s "$box/result" ] || { printf '\n%s value\n' "$mark" && cat "$box/result" && printf '%s result\n' "$mark"; }
	exit "$status"
}
