---
# meta/argument_specs.yml describes each variable.

cni_version: 1.9.1
cni_url: https://github.com/containernetworking/plugins/releases/download/v{{ cni_version }}/{{ cni_release }}.tgz
cni_checksum: "{{ cni_pinned_checksums[cni_release] | default('') }}"

cni_masquerade: true
cni_sync_seconds: 10
