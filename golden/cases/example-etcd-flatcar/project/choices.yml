rolec_arch: arm64
ssh_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGV4YW1wbGVleGFtcGxlZXhhbXBsZWV4YW1wbGU admin]
etcd_consul_enabled: true
etcd_version: 3.5.33
etcd_environment: {ETCD_ENABLE_V2: true}
skydns_program: skydns
skydns_url: https://files.example.com/skydns
skydns_checksum: sha256:0000000000000000000000000000000000000000000000000000000000000000
