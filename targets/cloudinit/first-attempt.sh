# shellcheck shell=sh
# Starts the boot unit from cloud-init's last stage, and exits as its first
# attempt does, so that `cloud-init status` reports it.
unit=$1 state=$2 stalls=0
list_jobs() { systemctl list-jobs --no-legend --full | awk '$2 != "cloud-final.service" { print $1, $3, $4 }'; }
before=$(list_jobs)
[ -e "$state/boot.sh" ] || [ -e "$state/boot-id" ] || { echo "rolec: $state/boot.sh is gone, so no role runs" >&2 && exit 1; }
[ ! -e "$state/boot.sh" ] || systemctl start "$unit" || exit
while [ -e "$state/boot.sh" ] && [ ! -e "$state/booted" ]; do
	case $(systemctl show -p NRestarts -p SubState "$unit") in
	*NRestarts=[1-9]* | *SubState=auto-restart* | *SubState=dead* | *SubState=failed* | *SubState=exited*)
		# A reboot ends no attempt. The next boot goes on with it, and with this wait.
		[ "$(systemctl is-system-running)" != stopping ] || { sleep 1 && continue; }
		[ -e "$state/boot.sh" ] && [ ! -e "$state/booted" ] || exit 0
		journalctl -q -n 30 -o cat -u "$unit"
		echo "rolec: the first attempt failed; see journalctl -u $unit, and rolec plan for the task's line" >&2
		exit 1
		;;
	esac
	# Whoever delivers the secrets may wait for cloud-init first.
	! grep -s . "$state/waiting" || exit 0
	# If no job runs, those that wait are ordered after this stage. The attempt
	# needs one of them if it has added one, or is stuck in systemctl.
	now=$(list_jobs)
	if [ -z "$now" ] || echo "$now" | grep -q running; then
		stalls=0
	elif echo "$now" | grep -qvxF "$before" || systemctl status -l -n 0 "$unit" | grep -Eq '[0-9] [^ ]*systemctl '; then
		stalls=$((stalls + 1))
	else
		stalls=0
	fi
	if [ "$stalls" = 5 ]; then
		echo "rolec: a unit waits for cloud-init to end; for the outcome see journalctl -u $unit"
		exit 0
	fi
	sleep 1
done
