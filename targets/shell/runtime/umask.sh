# shellcheck shell=sh

# Adds to the caller's umask the one that pam_umask would now give a login.
follow_umask() {
	r=$(cd /etc/pam.d 2>/dev/null && cat ../login.defs sshd sudo common-session common-session-noninteractive \
		password-auth system-auth postlogin 2>/dev/null | awk '
		$1 == "UMASK" { configured = $2 }
		$1 ~ /^-?session$/ && /pam_umask\.so/ { used = 1; for (i = 4; i <= NF; i++) if (sub(/^umask=/, "", $i)) given = $i }
		END { if (used) print given == "" ? configured : given }')
	case $r in *[!0-7]*) r= ;; esac
	umask "$(printf %o $(((0$outer_umask | 0$r) & 0777)))"
}
