# shellcheck shell=sh disable=SC3043
# Checks who made a bundle. It is a part of install.sh, and also of a rollout's launcher, which does not come from the bundle.

refuse() {
	printf 'error: %s\n' "$1" >&2
	echo 'Nothing was changed.' >&2
	exit 1
}

# choose_signers FOLDER
# Sets $signers to the file of those who may sign the bundle in FOLDER, which has no link in its path, or to nothing.
choose_signers() {
	local named="${ROLEC_SIGNERS:-/etc/rolec/allowed_signers}"
	signers=
	# A file that is there and of no use must not count as none.
	if [ -z "${ROLEC_SIGNERS-}" ] && [ ! -e "$named" ] && [ ! -L "$named" ] && { [ ! -e "${named%/*}" ] || [ -x "${named%/*}" ]; }; then
		return 0
	fi
	{ [ -f "$named" ] && [ -r "$named" ] && signers=$(readlink -f -- "$named"); } || refuse "cannot read the file of signers $named"
	case $signers in "${1%/}"/*) refuse "the file of signers $named is in the bundle, so it proves nothing: use a copy that came another way" ;; esac
	# A run that resumes after a reboot starts in another folder.
	export ROLEC_SIGNERS="$signers"
}

# check_signature FOLDER
# Refuses unless one of $signers has signed its SHA256SUMS, and sets $signer to who.
check_signature() {
	local odd signature="$1/SHA256SUMS.sig"
	# A link or a device could give one content to the check, and another to the run.
	odd=$(find_in "$1" ! -type d ! -type f) || refuse "cannot list the files in $1"
	[ -z "$odd" ] || refuse "$(printf 'the bundle was changed after it was made, as it has links or special files:\n%s' "$odd")"
	[ -f "$signature" ] || refuse "the bundle is not signed, and must be by one of those in $signers: make it with rolec bundle --sign"
	command -v ssh-keygen >/dev/null || refuse 'install the program ssh-keygen first, which checks the signature'
	odd=$(ssh-keygen -Y check-novalidate -n rolec-bundle -s "$signature" 2>&1 <"$1/SHA256SUMS") || case $odd in
	*usage:*) refuse 'this ssh-keygen is too old to check the signature: install OpenSSH 8.2 or later' ;;
	*) refuse 'the signature does not fit SHA256SUMS: the bundle was changed after it was signed, or is damaged' ;;
	esac
	signer=$(ssh-keygen -Y find-principals -f "$signers" -s "$signature" 2>/dev/null </dev/null | while IFS= read -r name; do
		ssh-keygen -Y verify -f "$signers" -I "$name" -n rolec-bundle -s "$signature" >/dev/null 2>&1 <"$1/SHA256SUMS" && printf '%s\n' "$name" && break
	done)
	[ "$signer" ] || refuse "the bundle is signed with the key ${odd##* }, which $signers does not allow"
}

# find_in FOLDER TEST...
# Prints paths as ./NAME. A file system's own lost+found is no part of a bundle.
find_in() (
	cd "$1" && shift && find . -path ./lost+found -prune -o "$@" -print
)
