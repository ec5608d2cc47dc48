# Ansible managed
# Answers one HTTP request with whether this host is blank. The first host founds
# a cluster only on the word of all the others.
# shellcheck shell=sh disable=SC1091
. /etc/kubernetes/kubeadm/settings.sh
sed -n '/^\r$/q'
printf 'HTTP/1.0 200 OK\r\n\r\n'
if is_blank; then echo blank; else echo member; fi
