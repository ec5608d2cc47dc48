#!/bin/sh
# Ansible managed
# etcd-snapshot [LABEL] saves a verified snapshot and prints its path. It keeps the newest of each label.
# shellcheck disable=SC1091,SC2086,SC2154
set -e
. /etc/etcd/members.sh
label=${1:-manual}

fail() {
	echo "no snapshot: $*" >&2
	exit 1
}

case $label in *[!A-Za-z0-9_.-]* | [.-]*) fail "a label has letters, digits, _, . and -, and begins with neither of the last two" ;; esac
umask 077
mkdir -p "$snapshot_dir"
cd "$snapshot_dir"
exec 9<.
flock 9
trap 'rm -f .new .new.part' EXIT

# A member with no quorum may be far behind.
survey "$url" $others
for client in "$local_client" $(clients) ''; do
	[ "$client" ] || fail "no member has a quorum: ${said##*Error: }"
	said=$("$bin/etcdctl" --endpoints="$client" get / 2>&1) && break
done
said=$("$bin/etcdctl" --endpoints="$client" snapshot save .new 2>&1) || fail "${said##*Error: }"
# A snapshot ends with the digest of the rest.
[ "$(head -c -32 .new | sha256sum | cut -c-64)" = "$(tail -c 32 .new | od -vAn -tx1 | tr -d ' \n')" ] || fail "its digest is wrong"
said=$("$bin/etcdutl" snapshot status .new 2>&1) || fail "$said"

file=$label-$(date -u +%Y%m%dT%H%M%SZ).db
sync .new
mv .new "$file"
sync .
printf '%s\n' "$label"-????????T??????Z.db | grep -vxF "$file" | sort -r | tail -n "+$snapshot_keep" | xargs rm -f
echo "$PWD/$file"
