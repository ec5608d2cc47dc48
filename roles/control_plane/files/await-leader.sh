#!/bin/sh
# await-leader.sh BIN_DIR waits until some controller manager leads. A leader that restarts keeps its Lease until
# that runs out, and meanwhile a Service would go on sending requests to the pods that a drain evicts.
bin=$1

renewed() {
	"$bin/kubectl" --kubeconfig=/etc/kubernetes/admin.conf --cache-dir=/run/control-plane-apply --request-timeout=10s \
		--namespace=kube-system get lease kube-controller-manager --ignore-not-found --output='jsonpath={.spec.renewTime}'
}

if "$bin/control-plane-is-early"; then exit 0; fi
first=$(renewed)
# With no election there is no Lease, or one that nobody renews, so the wait has an end.
deadline=$(($(date +%s) + 90))
while [ "$first" ] && [ "$(renewed || echo "$first")" = "$first" ] && [ "$(date +%s)" -lt "$deadline" ]; do
	sleep 1
done
