# shellcheck shell=sh
# The certificates on the node that expire soon. The script supplies the function
# "certificate_files", which calls those below that list files.

# Prints them for an operator or, under --mark, for a program.
report_certificates() {
	(go_home && certificate_files) | event_mark=$event_mark awk -v now="$(date +%s)" -v days="$expiry_days" "$certificate_awk"
}

written_renewal='renew it in the project and roll out; for one from secrets/, see "rolec secrets renew --help"'

# written_certificates pattern= [name=] [label=] [expand=1]
# Lists files that the playbook writes. Where that is into a folder, the file has the name.
written_certificates() {
	local expand= #if written_certificates.expand
	local pattern= name= label= "$@"
	local file renewal="$written_renewal" IFS=
	[ -z "$expand" ] || { expand_path "$pattern" && pattern=$r; } #if written_certificates.expand
	absolute_path "$pattern"
	set +f
	# shellcheck disable=SC2086
	set -f -- $r
	for file; do
		[ ! -d "$file" ] || file=${file%/}/$name
		list_certificate_file "$file" "$label"
	done
}

# Lists the files whose paths may be secrets themselves, and so are not in the script.
secret_certificates() {
	local file number=0 renewal="$written_renewal"
	[ ! -r "$state/secret-files" ] || while IFS= read -r file; do
		number=$((number + 1))
		list_certificate_file "$file" "the file in line $number of $state/secret-files"
	done <"$state/secret-files"
}

# declared_certificates PATTERN RENEWAL
declared_certificates() {
	local renewal="$2" IFS=
	set +f
	# shellcheck disable=SC2086
	set -f -- $1
	list_certificate_trees "$@"
}

# list_certificate_trees PATH...
# Below a folder, links to folders are not followed, as they may form a circle.
list_certificate_trees() {
	local path entry
	for path; do
		if [ ! -d "$path" ]; then
			list_certificate_file "$path"
		elif [ -r "$path" ] && [ -x "$path" ]; then
			set +f
			set -f -- "$path"/*
			for entry; do
				[ -L "$entry" ] && [ -d "$entry" ] || list_certificate_trees "$entry"
			done
		else
			print_certificate_file "$path"
		fi
	done
}

# list_certificate_file PATH [LABEL]
# A missing file is no news, unless a folder above it is closed to this user.
list_certificate_file() {
	local above="$1"
	while [ "$above" ] && [ ! -e "$above" ]; do above=${above%/*}; done
	if [ -f "$1" ] || { [ -d "$above" ] && [ ! -x "$above" ]; }; then print_certificate_file "$@"; fi
}

# print_certificate_file PATH [LABEL]
print_certificate_file() {
	printf '%s\n%s\n%s\377' "$renewal" "${2-}" "$1"
}
