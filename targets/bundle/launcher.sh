# shellcheck shell=sh disable=SC2154
# The end of what a rollout runs in place of apply.sh. Before it come signature.sh, and values for
# $folder, $host, $revision and $given_signers, which is the text of --signers.

[ -r "$folder/hosts/$host/revision" ] || refuse "$folder has no bundle for $host: unpack one there"
bundle=$(CDPATH='' cd -- "$folder" && pwd -P) || exit
if [ "$given_signers" ]; then
	copy=$(mktemp) || refuse 'cannot make a temporary file'
	trap 'rm -f "$copy"' EXIT
	trap 'exit 1' HUP INT TERM
	printf '%s\n' "$given_signers" >"$copy" || refuse "cannot write to $copy"
	export ROLEC_SIGNERS="$copy"
fi

choose_signers "$bundle"
if [ "$signers" ]; then
	check_signature "$bundle"
	# It checks all other files.
	digest=$(sha256sum <"$bundle/install.sh")
	grep -qxF "${digest%% *}  install.sh" "$bundle/SHA256SUMS" || refuse "install.sh in $folder is not the one that was signed"
fi
[ "$(cat "$bundle/hosts/$host/revision")" = "$revision" ] ||
	refuse "the bundle in $folder is of another revision: make it again, with the options of this rollout"

[ "$given_signers" ] || exec sh "$bundle/install.sh" "$host" "$@"
# The status is that of install.sh, also when a reboot ends both.
trap : HUP INT TERM
sh "$bundle/install.sh" "$host" "$@"
