# shellcheck shell=sh
# shellcheck disable=SC2154,SC3043
# The requests of "rolec deliver", which follow session.sh. The other end of
# these files is targets/shell/runtime/delivery.sh.

# Tells how far the boot is, and which delivery it has asked for, if any.
inspect_boot() {
	local line stage up=
	# Asked first: once the system is up, its boot format has written all that it will.
	case $(systemctl is-system-running 2>/dev/null) in running | degraded) up=1 ;; esac
	# Until then, a stamp beside a script may be that of the machine which the image was made from.
	if [ -e "$state/booted" ] && { [ "$up" ] || [ ! -e "$state/boot.sh" ]; }; then
		stage=finished
	elif [ ! -e "$state/boot.sh" ] && [ "$up" ]; then
		stage=absent
	elif [ ! -e "$state/boot.sh" ]; then
		stage=starting
	elif [ -e "$state/wanted" ] && { [ -e "$state/waiting" ] || [ -e "$state/secrets" ]; }; then
		stage=asking
		while IFS= read -r line; do answer wanted "$line"; done <"$state/wanted"
	else
		stage=early
	fi
	answer boot "$stage"
}

# deliver SIZE SHA256
deliver() {
	local new="$state/secrets.$$" digest="$2  -" seconds=10
	trap 'rm -f "$state/secrets.$$"' EXIT
	trap 'exit 1' HUP INT PIPE TERM
	answer send
	if ! (umask 077 && set -C && timeout 600 head -c "$1" >"$new") || [ "$(sha256sum <"$new")" != "$digest" ]; then
		refuse "the secrets did not reach $state whole"
	fi
	if [ ! -e "$state/waiting" ] && [ -e "$state/secrets" ] && [ "$(sha256sum <"$state/secrets")" = "$digest" ]; then
		answer delivered before
	elif [ -e "$state/waiting" ]; then
		# Whatever ends this, secrets that the boot has not taken do not stay.
		trap 'rm -f "$state/secrets.$$"; [ ! -e "$state/waiting" ] || rm -f "$state/secrets"' EXIT
		put_delivery "$new"
		while [ -e "$state/waiting" ] && [ $((seconds -= 1)) -ge 0 ]; do sleep 1; done
		if [ -e "$state/waiting" ]; then answer delivered ignored; else answer delivered accepted; fi
	elif [ -e "$state/secrets" ]; then
		put_delivery "$new"
		# A boot that has just finished has already deleted its own.
		[ ! -e "$state/booted" ] || rm -f "$state/secrets"
		answer delivered replaced
	else
		answer delivered ignored
	fi
	exit 0
}

put_delivery() {
	{ sync "$1" && mv -f "$1" "$state/secrets"; } || refuse "cannot write to $state"
}
