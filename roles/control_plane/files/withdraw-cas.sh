#!/bin/sh
# withdraw-cas.sh BIN_DIR
# API servers publish their CAs in a ConfigMap, by which aggregated API servers, the scheduler and the controller
# manager check their clients. They add to it, but take out only what has expired. So if it has a CA that this one has
# dropped, this deletes it, and each API server at once writes its own again. The last to drop the CA leaves it clean.
set -eu
bin=$1 map=extension-apiserver-authentication

kube() {
	"$bin/kubectl" --kubeconfig=/etc/kubernetes/admin.conf --cache-dir=/run/control-plane-apply --request-timeout=30s \
		--namespace=kube-system "$@" --ignore-not-found
}

# Prints each certificate as one word.
certificates() {
	awk '{ sub(/\r$/, "") } /^-----END/ { print text } { text = /^-----/ ? "" : text $0 }'
}

if "$bin/control-plane-is-early"; then exit 0; fi
for pair in client-ca-file:ca.crt requestheader-client-ca-file:front-proxy-ca.crt; do
	published=$(kube get configmap "$map" --output="jsonpath={.data.${pair%:*}}")
	trusted=$(certificates <"/etc/kubernetes/kube-apiserver/${pair#*:}")
	if printf '%s\n' "$published" | certificates | grep -qvxF "$trusted"; then
		kube delete configmap "$map" --wait=false
		exit
	fi
done
