# Turns the lines of link_details, each default route, "ip -o link" and "ip -o addr" into the facts of the network.
function after(word, i) {
	for (i = 3; i < NF; i++) if ($i == word) return $(i + 1)
}
function has(file) { return (device, file) in sysfs }
function lacks(fields, names, count, i) {
	count = split(fields, names)
	for (i = 1; i <= count; i++) set(link, names[i], unreadable("the field " names[i] " of an interface"))
}
# Sets link to the dict of an interface, and lists the interface once.
function introduce(name) {
	link = "link " name
	if (link in nameOf) return
	gsub(/:/, "_", name)
	append("all", "interfaces", quoted(name))
	gsub(/-/, "_", name)
	nameOf[links[++linkCount] = link] = name
}
function netmaskAndNetwork(octets, i, bit, step, dot, netmask, network) {
	split(address, octets, ".")
	for (i = 1; i <= 4; i++) {
		step = 1
		for (bit = prefix + 0; bit < 8 * i && step < 256; bit++) step *= 2
		netmask = netmask dot (256 - step)
		network = network dot (octets[i] - octets[i] % step)
		dot = "."
	}
	return pair("netmask", netmask) "," pair("network", network)
}
# Ansible reads the secondary addresses after all others.
function addSecondary() {
	if (/ secondary /) late[link] = also(late[link], described)
	else append(link, "ipv4_secondaries", described)
}
$1 == "sysfs" { sysfs[$2, $3] = $4; next }
$1 == "route" { route = "default_ipv" $2; next }
$1 !~ /:$/ { routes[route, $1] = $2; set(route, $1, quoted($2)); next }
{
	sub(/\\.*link\//, " link ")
	sub(/\\.*/, "")
	device = $2
	sub(/(@.*)?:$/, "", device)
	introduce(device)
}
$3 ~ /^</ {
	type = after("link")
	if (type == "none") type = "tunnel"
	else if (type !~ /^(ether|loopback|infiniband|ppp)$/) type = "unknown"
	set(link, "device", quoted(device))
	if ((hardware[device] = after(after("link"))) ~ /[1-9a-f]/) set(link, "macaddress", quoted(hardware[device]))
	set(link, "mtu", after("mtu"))
	set(link, "active", sysfs[device, "operstate"] == "down" ? "false" : "true")
	if (has("device/driver/module")) lacks("module")
	set(link, "type", quoted(has("bridge") ? "bridge" : has("bonding") ? "bonding" : type))
	if (has("bridge")) lacks("interfaces id stp")
	if (has("bonding")) lacks("slaves mode miimon lacp_rate " (has("bonding/primary") ? "primary" : "") " all_slaves_active")
	if (has("bonding_slave")) lacks("perm_macaddress")
	if (has("device")) lacks("pciid")
	if (has("speed")) set(link, "speed", sysfs[device, "speed"])
	set(link, "promisc", $3 ~ /PROMISC/ ? "true" : "false")
	next
}
{
	split($4 "/" ($3 == "inet" ? 32 : 128), parts, "/")
	address = parts[1]
	prefix = parts[2]
	version = $3 == "inet" ? 4 : 6
	if (version == 4) details = pair("broadcast", after("brd")) "," netmaskAndNetwork() "," pair("prefix", prefix)
	else details = pair("prefix", prefix) "," pair("scope", after("scope"))
	described = "{" pair("address", address) "," details "}"
	if (address !~ /^127\.|^::1$/) append("all", "all_ipv" version "_addresses", quoted(address))
	if (routes[route = "default_ipv" version, "address"] == address) {
		more[route] = "," details "," pair("macaddress", hardware[device]) ",\"mtu\":" Json[link, "mtu"] ",\"type\":" Json[link, "type"]
		if (version == 4) more[route] = more[route] "," pair("alias", $NF)
	}
}
version == 6 { append(link, "ipv6", described) }
version == 4 {
	if (/ secondary / && $NF != device) addSecondary()
	introduce($NF)
	if (/ secondary / || (link, "ipv4") in Json) addSecondary()
	else set(link, "ipv4", described)
}
END {
	for (nth = 1; nth <= linkCount; nth++) {
		link = links[nth]
		if (link in late) append(link, "ipv4_secondaries", late[link])
		if (ethtool && (link, "device") in Json) lacks("features timestamping hw_timestamp_filters phc_index")
		set("links", nameOf[link], object(link))
	}
	set("all", "links", object("links"))
	for (version = 4; version <= 6; version += 2) {
		route = "default_ipv" version
		set("all", route, (route, "address") in Json ? "{" entries(route, 1, Size[route]) more[route] "}" : "{}")
		if (!(("all", list = "all_ipv" version "_addresses") in Json)) set("all", list, "[]")
	}
	print object("all")
}
