#!/bin/sh
# restore.sh FILE BUMP USER makes this host a member of the cluster that is restored from a snapshot,
# and prints what it did. It then renames the file, so that no later run restores it again.
# It can be killed anywhere and run again, and deletes no data.
# shellcheck disable=SC1091,SC2086,SC2154
set -e
. /etc/etcd/members.sh
file=$1 bump=$2 user=$3
staged=$data/restoring
# This arrives with the restored data, and stays until the file has been renamed.
unfinished=$data/member/restored

refuse() {
	echo "not restoring: $*" >&2
	exit 1
}

set_data_aside() {
	systemctl stop etcd.service 2>/dev/null || ! systemctl is-active --quiet etcd.service || refuse "etcd does not stop"
	[ -e "$data/member" ] || return 0
	aside=$data/before-restore-$(date -u +%Y%m%dT%H%M%SZ)
	mv -T "$data/member" "$aside"
	sync "$data"
	echo "the old data is in $aside"
}

finish() {
	[ ! -e "$file" ] || mv -f "$file" "$file.restored"
	[ ! -e "$file.restored" ] || sync "${file%/*}/"
	rm -rf "$unfinished" "$staged"
	exit 0
}

[ ! -e "$unfinished" ] || finish
survey "$url" $others
if is_formed && awaited_id >/dev/null; then
	# A majority has been restored, and this host gets the data from them.
	! has_data || set_data_aside
	finish
fi
if [ -e "$file.restored" ]; then
	[ -e "$file" ] || exit 0
	# A task of the project's may have brought the same file again. It counts only if another member has just restored.
	! cmp -s "$file" "$file.restored" || awaited_id >/dev/null || exit 0
fi
if is_formed; then
	# The host was made or rebuilt after the restore.
	[ -e "$file" ] || exit 0
	refuse "$peer still runs a cluster. Stop etcd on every member first, or unset etcd_restore_from."
fi
[ -e "$file" ] || refuse "there is no $file. Copy the snapshot to every member, or unset etcd_restore_from."

# The token keeps apart the old cluster's members, and any that were given another file. The revision jumps
# past all that clients have seen, and counts as compacted, so that watchers list afresh.
rm -rf "$staged"
said=$("$bin/etcdutl" snapshot restore "$file" --data-dir "$staged" --name "$name" --initial-advertise-peer-urls "$url" \
	--initial-cluster "$group" --initial-cluster-token "$(sha256sum <"$file" | cut -c-32)-$bump" \
	--bump-revision "$bump" --mark-compacted 2>&1) || refuse "${said##*Error: }"
touch "$staged/member/restored"
chown -R "$user:$user" "$staged"
sync -f "$staged"
set_data_aside
mv -T "$staged/member" "$data/member"
sync "$data"
echo "restored $file"
finish
