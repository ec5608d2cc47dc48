# shellcheck shell=sh
# The SELinux labels of files. Every path is absolute.

# The label that the present action asks for, as USER:ROLE:TYPE:LEVEL. A part that
# is "*" stays as it is, and one that is "_default" is the policy's for $path.
selabel=

# policy_label PATH
# Sets $r to the label that the policy has for a path, and fails if there is none.
# Unlike restorecon, and like Ansible, it does not ask what kind of file that is.
policy_label() {
	selinuxenabled && r=$(selabel_lookup -b file -k "$1") && r=${r##* }
} 2>/dev/null

# copy_label FROM TO
# Follows no link. It does not fail, as a file system may have no labels.
copy_label() {
	! selinuxenabled 2>/dev/null || try chcon -h "$(stat -c %C "$1")" "$2" || true
}

# Is "file", "into_new_folder" or "into_old_folder" during a copy within the node.
copying=

# label_staged PATH SOURCE
# Gives $staged the label that Ansible would for a task that names none. So far it
# has that of the file that it replaces, or else what its folder gives it.
label_staged() {
	case $copying in
	into_new_folder) copy_label "$2" "$staged" ;; #if copies_directory
	into_old_folder) ;; #if copies_directory
	*) if { [ "$copying" ] || [ ! -e "$1" ]; } && policy_label "$1"; then try chcon "$r" "$staged"; fi ;;
	esac
}

# Is true also where SELinux is on and its programs are missing, so that a task fails there.
selinux_is_on() {
	selinuxenabled 2>/dev/null || { [ $? = 127 ] && [ -e /sys/fs/selinux/enforce ] && [ -e /etc/selinux/config ]; }
}

# set_label PATH
# A symbolic link is not followed.
set_label() {
	local follow_all=
	set_all_labels "$1" -prune
}

# Tells whether $path has the label, or if it is not there, whether the policy gives it that.
has_label() {
	local old
	[ "$selabel" ] && selinux_is_on || return 0
	if is_there "$path"; then r=$(stat -c %C "$path"); else policy_label "$path"; fi || return 0
	old=$r
	resolve_label "$path" && fill_label '*' "$old" && [ "$r" = "$old" ]
}

# set_all_labels FIND-ARGUMENT...
# If find follows links, the caller sets $follow_all.
set_all_labels() {
	local subject="$1" kind found old differing= no_follow=-h
	[ "$selabel" ] && selinux_is_on || return 0
	[ -z "$follow_all" ] || no_follow= subject=$2
	resolve_label "$path" || return
	# As in Ansible, these file systems keep the label that they were mounted with.
	try findmnt -rno FSTYPE || return
	for kind in $message; do
		case $kind in *nfs* | *fuse* | *ramfs* | *vfat* | *9p* | *vboxsf*) set -- "$@" ! -fstype "$kind" ;; esac
	done
	try find "$@" -exec stat ${follow_all:+-L} -c %C {} + || return
	found=$(printf '%s\n' "$message" | sort -u) || fail 'sort failed' || return
	for old in $found; do
		fill_label '*' "$old"
		[ "$r" = "$old" ] || { differing=$old && break; }
	done
	message=
	[ "$differing" ] || return 0
	[ -z "$diffing" ] || [ "$subject" = "$staged" ] || say "$subject: label $differing -> $r" #if apply
	changing || return 0
	relabel "$differing" "$@" -exec chcon $no_follow && return
	detail=$message
	fail 'invalid selinux context'
}

# relabel OLD-LABEL FIND-ARGUMENT... -exec chcon
# Gives chcon the parts of $selabel. A policy whose labels have no level takes none.
relabel() {
	local rest="$selabel" option old="$1"
	shift
	for option in user role type; do
		[ "${rest%%:*}" = '*' ] || set -- "$@" "--$option=${rest%%:*}"
		rest=${rest#*:}
	done
	case $old in *:*:*:*) [ "$rest" = '*' ] || set -- "$@" "--range=$rest" ;; esac
	try find "$@" {} +
}

# resolve_label PATH [itself]
# Replaces each "_default" in $selabel. A link at the path is followed, unless it is meant itself.
resolve_label() {
	case $selabel in *_default*) selinux_is_on || return 0 ;; *) return 0 ;; esac
	command -v selabel_lookup >/dev/null || fail 'the label _default needs the program selabel_lookup' || return
	if [ -z "$2" ] && [ -e "$1" ]; then
		r=$(readlink -f "$1")
	else
		r=$(readlink -f "${1%/*}/") && r=${r%/}/${1##*/} || r=$1
	fi
	policy_label "$r" || r='*:*:*:*'
	fill_label _default "$r"
	selabel=$r
}

# fill_label WORD LABEL
# Sets $r to $selabel, with each part that is the word taken from the label.
fill_label() {
	local ours="$selabel" theirs="$2" part
	r=
	for part in user role type; do
		part=${ours%%:*}
		[ "$part" != "$1" ] || part=${theirs%%:*}
		r=$r$part: ours=${ours#*:} theirs=${theirs#*:}
	done
	[ "$ours" != "$1" ] || ours=$theirs
	case $2 in *:*:*:*) r=$r$ours ;; *) r=${r%:} ;; esac
}

# create_labelled PATH PROGRAM
# Has mkdir or touch make a path, which has its label before it has its name.
create_labelled() {
	local staged=
	stage "$1" && try "$2" "$staged" && set_label "$staged" && commit_staged "$1" && return
	discard_staged
	return 1
}
