# shellcheck shell=sh
# Runs first-attempt.sh, which is $3, for roles that may reboot. cloud-init runs its
# commands only once, so this leaves it a script for each boot, until that has ended.
# A shutdown can end it in many ways, such as by refusing a job, and none of those counts.
script=/var/lib/cloud/scripts/per-boot/rolec
removal="case \$(systemctl is-system-running) in starting | running | degraded) rm -f $script ;; esac"
mkdir -p "${script%/*}" && printf '#!/bin/sh\nset -- %s %s\n(\n%s)\nset -- $?\n%s\nexit $*\n' "$1" "$2" "$3" "$removal" >"$script" &&
	chmod 700 "$script" && sync "$script" && exec sh "$script"
