# shellcheck shell=sh
# Runs first-attempt.sh, which is $3, for roles that may reboot. cloud-init runs its
# commands only once, so this leaves it a script for each boot, until that has ended.
script=/var/lib/cloud/scripts/per-boot/rolec
mkdir -p "${script%/*}" && printf '#!/bin/sh\nset -- %s %s\n(\n%s)\nset -- $?\nrm -f %s\nexit $*\n' "$1" "$2" "$3" "$script" >"$script" &&
	chmod 700 "$script" && sync "$script" && exec sh "$script"
