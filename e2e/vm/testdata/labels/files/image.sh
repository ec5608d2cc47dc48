#!/bin/sh
# Makes /srv/lab anew, with what the play expects to find there.
set -eu
# Quicker than semanage, and the same to all who ask the policy.
cat >/etc/selinux/default/contexts/files/file_contexts.local <<'END'
/srv/lab/web(/.*)? system_u:object_r:httpd_sys_content_t:s0
/srv/lab/web/logs(/.*)? system_u:object_r:httpd_log_t:s0
/srv/lab/.*\.conf -- system_u:object_r:etc_t:s0
/srv/lab/unlisted(/.*)? <<none>>
END
! mountpoint -q /srv/lab/tree/ram || umount /srv/lab/tree/ram
rm -rf /srv/lab
mkdir /srv/lab
cd /srv/lab
mkdir -p web/logs unlisted etc tree/sub tree/ram source/sub unpacked web/unpacked folder.conf
for name in type all default replaced edited checked target outside hard remote unlisted/file web/old web/logs/file tree/sub/file source/top source/sub/file; do
	echo old >$name
done
ln -s ../outside tree/link
ln -s ../target web/replaced-link
ln -s file source/sub/link
ln -s target followed
tar -cf archive.tar source
chcon -hR staff_u:object_r:var_t:s0 .
chcon -t var_lib_t replaced edited remote web/old source/sub/file
chcon -t etc_t etc
mount -t ramfs none tree/ram
echo old >tree/ram/file
