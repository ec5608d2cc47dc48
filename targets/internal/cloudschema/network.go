package cloudschema

import "sync"

// networkV1 is cloud-init's own format.
var networkV1 = sync.OnceValue(func() shape {
	route := record(fields{"type": word("route"), "network destination netmask gateway": text, "metric": integer}).
		needs("gateway", "network destination").apart("network destination")
	subnet := record(fields{
		"type":    word("dhcp dhcp4 dhcp6 static static6 manual ipv6_slaac ipv6_dhcpv6-stateful ipv6_dhcpv6-stateless"),
		"control": word("auto manual hotplug"), "address netmask broadcast gateway": text, "dns_nameservers dns_search": texts,
		"routes": listOf(route), "ipv4 ipv6": boolean, "metric": integer.since(v26),
	})
	link := record(fields{"name": text, "subnets": listOf(subnet), "accept-ra": boolean.since(v26)}).needs("name")
	bond := record(fields{
		`bond-active_slave bond-ad_actor_key bond-ad_actor_system bond-ad_aggregator bond-ad_partner_key bond-ad_partner_mac bond-ad_select
		bond-ad_user_port_key bond-all_slaves_active bond-arp_all_targets bond-arp_ip_target bond-fail_over_mac bond-lacp_rate
		bond-mii_status bond-primary bond-queue_id bond-resend_igmp bond-slaves bond-tlb_dynamic_lb bond-updelay bond-use_carrier
		bond-xmit_hash_policy`: text,
		`bond-ad_actor_sys_prio bond-ad_num_ports bond-arp_interval bond-downdelay bond-lp_interval bond-miimon bond-min_links
		bond-peer_notif_delay`: integer,
		"bond-num_grat_arp bond-num_unsol_na": integerUpTo(255), "bond-packets_per_slave": integerUpTo(65535),
		"bond-arp_validate": boolean, "bond-primary_reselect": word("always better failure"),
		"bond-mode": word("802.3ad active-backup broadcast balance-alb balance-rr balance-slb balance-tcp balance-tlb balance-xor"),
	})
	bridge := record(fields{
		"bridge_ageing bridge_bridgeprio bridge_fd bridge_hello bridge_maxage bridge_maxwait": integer,

		"bridge_pathcost bridge_portprio bridge_ports bridge_waitport": texts, "bridge_hw": text, "bridge_stp": word("on off"),
	})
	return record(fields{"version": integer, "config": listOf(byType(map[string]shape{
		"physical": link.with(fields{
			"name": textLike(`.{0,15}`, "text of at most 15 characters"), "mac_address": text, "mtu": either(integer, null),
			"accept-ra": boolean, "keep_configuration": boolean.since(v26),
		}),
		"bond":       link.with(fields{"mac_address": text, "mtu": integer, "bond_interfaces": texts, "params": bond}),
		"bridge":     link.with(fields{"bridge_interfaces": texts, "params": bridge}).needs("bridge_interfaces", "params"),
		"vlan":       link.with(fields{"mac_address vlan_link": text, "mtu vlan_id": integer}).needs("vlan_link", "vlan_id"),
		"nameserver": record(fields{"address": either(text, texts), "search": texts, "interface": text}).needs("address"),
		"route":      route.with(nil),
	}))}).needs("config")
})

// networkV2 is checked only roughly. An image with netplan takes all of netplan's
// keys, which are more than those of cloud-init's schema, and reads scalars its own way.
var networkV2 = sync.OnceValue(func() shape {
	device := record(fields{
		"addresses interfaces": anyList, "routes": listOf(anyMapping), "nameservers": record(fields{"addresses search": anyList}).open(),

		"match parameters dhcp4-overrides dhcp6-overrides": anyMapping,
	}).open()
	return record(fields{"ethernets bonds bridges vlans": record(fields{"renderer": anything}).others(device)}).open()
})
