#!/bin/sh
# A lab host can neither load kernel modules nor run SELinux. This sets up the
# programs that stand in for them, from /usr/local/sbin.
set -eu
mv /usr/local/sbin/*.py /usr/lib/python3/dist-packages
mkdir -p "/lib/modules/$(uname -r)" /etc/selinux/targeted/policy /etc/selinux/mls/policy
echo kernel/net/built-in.ko >"/lib/modules/$(uname -r)/modules.builtin"
echo 'loop 16384 0' >/run/modules
echo Enforcing >/run/enforce
printf '# The mode.\nSELINUX=enforcing\nSELINUXTYPE=targeted\n' >/etc/selinux/config
