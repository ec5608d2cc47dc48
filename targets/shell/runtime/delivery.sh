# shellcheck shell=sh
# Secrets that reach the node apart from its script, as docs/clouds.md describes.

# Returns once $secret_1 and the rest are set. It says each new reason to wait once.
await_secrets() {
	[ -z "${delivered-}" ] || return 0
	local said=
	# "rolec deliver" sends only a delivery that begins with these lines.
	printf '%s\nhost %s\nrevision %s\n' "$delivery_format" "$delivery_host" "$delivery_revision" >"$work/wanted" && mv -f "$work/wanted" "$state/wanted"
	until read_delivery; do
		if [ "$message" != "$said" ]; then
			printf 'waiting for secrets: %s %s\n' "$state/secrets" "$message" >"$state/waiting"
			cat "$state/waiting"
		fi
		said=$message
		sleep 2
	done
	rm -f "$state/waiting"
	each_trust record_trust #if delivered_trust
	# A failed attempt is repeated, and needs them again.
	trap 'rm -rf "$work"; [ ! -e "$state/booted" ] || rm -f "$state/secrets" "$state/wanted"' EXIT #if !open_shared_folder
	trap 'drop_shared_folder; rm -rf "$work"; [ ! -e "$state/booted" ] || rm -f "$state/secrets" "$state/wanted"' EXIT #if open_shared_folder
}

# apply.sh does not wait: it needs them before its first task.
require_secrets() {
	read_delivery || die "the secrets file ${ROLEC_SECRETS:-$state/secrets} $message"
}

# Reads a copy, as the file may still be growing.
read_delivery() {
	local copy="$work/delivery" count=0
	cat "${ROLEC_SECRETS:-$state/secrets}" >"$copy" 2>/dev/null || fail 'cannot be read' || return #if apply
	#if !apply
	cat "$state/secrets" >"$copy" 2>/dev/null || fail 'is not there yet' || return
	chmod 600 "$state/secrets"
	#end
	r=$(sed '$d' "$copy" | sha256sum)
	[ "$(tail -n 1 "$copy")" = "sha256 ${r%% *}" ] || fail 'is refused: it is incomplete or damaged' || return
	{
		read -r r && [ "$r" = "$delivery_format" ] || fail "is refused: its format is not $delivery_format" || return
		read -r r && [ "$r" = "host $delivery_host" ] || fail "is refused: it is for $r, not $delivery_host" || return
		read -r r && [ "$r" = "revision $delivery_revision" ] || fail "is refused: it is for $r, not $delivery_revision" || return
		while read -r r && [ "${r#sha256 }" = "$r" ]; do
			r=$(printf %s "$r" | base64 -d && echo .) || fail 'is refused: it is not in base64' || return
			count=$((count + 1))
			store "secret_$count" "${r%.}"
		done
	} <"$copy"
	delivered=1
}
