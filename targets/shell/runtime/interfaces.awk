# Turns "ip -o link", then "ip -o addr", into the table of interfaces.
function row(key, value) { print key "\t" value }
function after(word, i) {
	for (i = 3; i < NF; i++) if ($i == word) return $(i + 1)
}
function sysfs(name, line) {
	name = "/sys/class/net/" device "/" name
	getline line <name
	close(name)
	return line
}
# Sets key to the name of an interface's fact, and lists the interface once.
function introduce(name) {
	key = "ansible_" name
	gsub(/[-:]/, "_", key)
	if (seen[key]++) return
	gsub(/:/, "_", name)
	row("interfaces", name)
	row("ansible_" name " listed", 1)
	row(key " exists", 1)
}
# Sets netmask and network.
function mask(octets, i, step, dot) {
	split(address, octets, ".")
	netmask = network = ""
	for (i = 1; i <= 4; i++) {
		for (step = 1; step < 256 && 8 * i - prefix > log(step) / log(2) + .5; step *= 2) continue
		netmask = netmask dot (256 - step)
		network = network dot (octets[i] - octets[i] % step)
		dot = "."
	}
}
function describe(at) {
	row(at " address", address)
	row(at " prefix", prefix)
	if ($3 == "inet6") return row(at " scope", after("scope"))
	row(at " netmask", netmask)
	row(at " network", network)
	row(at " broadcast", after("brd"))
}
function append(list) {
	row(key " " list, count[key, list] + 0)
	describe(key " " list " " count[key, list]++)
}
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
	if (after(after("link")) ~ /[1-9a-f]/) row(key " macaddress", after(after("link")))
	row(key " type", sysfs("bridge/bridge_id") ? "bridge" : sysfs("bonding/mode") ? "bonding" : type)
	row(key " device", device)
	row(key " mtu", after("mtu"))
	row(key " active", sysfs("operstate") != "down")
	row("of " device, key)
	next
}
{
	split($4 "/" ($3 == "inet" ? 32 : 128), parts, "/")
	address = parts[1]
	prefix = parts[2]
	if ($3 == "inet") mask()
	if (address !~ /^127\.|^::1$/) row("all_" $3, address)
	describe("at " address)
}
$3 == "inet6" { append("ipv6") }
$3 == "inet" {
	row("at " address " alias", $NF)
	if (/ secondary / && $NF != device) append("ipv4_secondaries")
	introduce($NF)
	if (primary[key]++) append("ipv4_secondaries")
	else describe(key " ipv4")
}
