# shellcheck shell=sh
# rolec-resume.service runs this after the boot, from beside the files that apply.sh has left.
own=${0%/*}
state=${own%/*}
unset INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MEMORY_PRESSURE_WATCH MEMORY_PRESSURE_WRITE ROLEC_REBOOT
# Another run may have come first, and may have dropped this one.
flock "$state/lock" true
[ -e "$own/environment" ] || exit 0
# It also sets the umask, and the flags as arguments.
# shellcheck source=/dev/null
. "$own/environment"
rm -f "$own/environment"

problem='see journalctl -u rolec-resume, and run it with --resume'${1:+" $*"}
if [ -z "${ROLEC_BUNDLE-}" ]; then
	/bin/sh "$own/apply.sh" --resume "$@"
elif [ "$(sha256sum <"$ROLEC_BUNDLE/install.sh")" = "$ROLEC_BUNDLE_INSTALLER" ]; then
	/bin/sh "$ROLEC_BUNDLE/install.sh" "${ROLEC_BUNDLE_HOST-}" --resume "$@"
else
	problem="the bundle is no longer at $ROLEC_BUNDLE: bring it back, and run install.sh with --resume${1:+ $*}"
	echo "error: $problem" >&2
	false
fi
status=$?

# A further reboot has left its own files here.
if [ ! -e "$own/environment" ]; then
	rm -f "$own/apply.sh" "$own/secrets"
	! grep -qs '^waiting for a reboot' "$state/last-run" || echo "did not go on after its reboot: $problem" >"$state/last-run"
fi
exit "$status"
