# shellcheck shell=sh
# Downloads that rolec.lock pins.

# download_pinned URL
# Is download for a caller with pinned=SHA256 [bundled_as=NAME].
download_pinned() {
	local wanted="$pinned" pinned=
	#if bundled
	if [ "$bundled_as" ]; then
		cat "$ROLEC_BUNDLE/artifacts/$wanted" >"$work/content" || fail "cannot copy it from the bundle to $work" || return
		answer=200 answer_name=$bundled_as answer_size=$(($(wc -c <"$work/content")))
	fi
	[ "$bundled_as" ] ||
		#end
		download "$1" || return
	has_digest "$work/content" sha256 "$wanted" || fail "the download has the digest sha256:$r, but rolec.lock pins sha256:$wanted"
}
