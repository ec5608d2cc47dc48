# shellcheck shell=sh
# The facts that "rolec facts" saves.

# Refuses a node that is no longer as it was saved. The script supplies the function "saved_facts".
check_saved_facts() {
	local stale=
	expect_fact 'the architecture' "$machine" "$(uname -m)" #if saved_arch
	#if saved_platform
	# shellcheck source=/dev/null
	is_platform || expect_fact 'the platform' "$platform" "$(. /etc/os-release && echo "$ID $VERSION_ID")"
	#end
	work=$(mktemp -d) || exit
	saved_facts
	set -- $?
	rm -rf "$work"
	[ -z "$stale" ] || die "${stale}nothing was changed: if this is the right machine, run rolec facts, and build again"
	[ "$1" = 0 ] || die "cannot check what rolec facts has saved: $message"
}

# expect_fact NAME SAVED FOUND [optional=1]
expect_fact() {
	[ "$2" = "$3" ] || [ "${4-}$3" = optional=1 ] || stale="$stale$1 was saved as \"$2\", but is now \"$3\"; "
}

# Is the whole run of an inquiry. The script supplies the function "inquiry_answer".
tell_facts() {
	set -f
	export LC_ALL=C
	PATH=$PATH:/usr/sbin:/sbin
	work=$(mktemp -d) || exit
	trap 'rm -rf "$work"' EXIT
	trap exit HUP INT TERM
	inquiry_answer </dev/null || { printf '%s\n' "$message" && exit 1; }
	printf %s "$r"
	# shellcheck source=/dev/null
	printf '%s\t%s\t%s\n' uname machine "$(uname -m)" release variant "$(. /etc/os-release && echo "${VARIANT_ID-}")" \
		ipv6 temporary "$(ip -o -6 addr show 2>/dev/null | sed -n 's/.* temporary .*/yes/p' | head -n 1)"
}
