#!/bin/sh
# Runs in a host, and prints a key, a tab and a description for each of its
# accounts, services and packages.
set -eu

awk -F: '
	FILENAME == "/etc/group" { groups[$3] = $1; print "group " $1 "\t" $4; next }
	{ print "user " $1 "\t" groups[$4] ":" $5 ":" $6 ":" $7 }
' /etc/group /etc/passwd

# Services that cannot be enabled come and go on demand, and so do systemd's own.
systemctl list-unit-files --type=service --state=enabled,disabled,masked --no-legend |
	awk '$1 !~ /@\.|^systemd-/ { print $1 }' |
	xargs systemctl show --property=Id,UnitFileState,ActiveState |
	awk -F= '{ value[$1] = $2 } NF && ++count % 3 == 0 {
		print "unit " value["Id"] "\t" value["UnitFileState"] " " value["ActiveState"]
	}'

! command -v dpkg-query >/dev/null || dpkg-query --show --showformat='package ${Package}\t${Version} ${Status}\n'
