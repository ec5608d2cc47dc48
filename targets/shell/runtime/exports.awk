# Prints the environment as shell commands, less what belongs to this login or process.
BEGIN {
	for (name in ENVIRON) {
		if (name !~ /^[A-Za-z_][A-Za-z0-9_]*$/ || name ~ /^(SSH_|XDG_(SESSION|RUNTIME|SEAT|VTNR)|DBUS_SESSION|MEMORY_PRESSURE|AWK(LIB)?PATH$)/) continue
		if (name ~ /^(_|PWD|OLDPWD|SHLVL|SHELLOPTS|BASHOPTS|TMPDIR|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|NOTIFY_SOCKET)$/) continue
		rest = ENVIRON[name]
		printf "export %s=\047", name
		while ((at = index(rest, "\047")) > 0) {
			printf "%s\047\"\047\"\047", substr(rest, 1, at - 1)
			rest = substr(rest, at + 1)
		}
		printf "%s\047\n", rest
	}
}
