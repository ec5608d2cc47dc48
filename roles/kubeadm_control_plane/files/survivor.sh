# Ansible managed
# Finds a cluster that the API's endpoint does not lead to: that endpoint is this host,
# or a proxy that knows only the control planes of an old config.
# shellcheck shell=sh disable=SC2154

# The members of etcd keep redialling one that is lost, and so give their addresses.
callers() {
	timeout 3 systemd-socket-activate --accept --listen "$address:2380" true 2>&1 |
		sed -n 's/^Connection from \([0-9.]*\):.*/\1/p' | sort -u
}

# find_survivor notes in the file $survivor a control plane whose API answers, with this cluster's CA.
find_survivor() {
	end_detour
	for other in $(cat "$survivor" 2>/dev/null) $(callers) $addresses; do
		if [ "$other" != "$address" ] && cluster_lives_at "$other:$api_port" 2>/dev/null; then
			mark "$survivor"
			echo "$other" >"$survivor"
			return
		fi
	done
	return 1
}

# Every API server's certificate has the endpoint's address, so another can stand in for this host's.
detour() {
	iptables -w -t nat "$1" OUTPUT -d "$address" -p tcp --dport "$api_port" -j DNAT --to-destination "$(cat "$survivor")"
}

end_detour() { [ ! -s "$survivor" ] || detour -D 2>/dev/null || :; }

# kubeadm joins only through the endpoint. The next run of the roles writes the proxy's settings anew.
lead_to_survivor() {
	other=$(cat "$survivor")
	if [ "$api_endpoint" = "$address:$api_port" ]; then
		detour -I
	elif [ -n "$proxy_settings" ] && ! grep -qF " $other:" "$proxy_settings"; then
		echo "  server $other $other:$api_port" >>"$proxy_settings"
		systemctl restart api-proxy
	fi
	echo "$other belongs to the cluster, but $api_endpoint does not lead there yet"
}
