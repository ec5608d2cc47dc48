---
auto_reboot_agents_by_platform:
  fcos: [zincati.service]
  flatcar: [locksmithd.service]
  generic: [zincati.service, locksmithd.service]
auto_reboot_agents: "{{ auto_reboot_agents_by_platform[rolec_platform | default('generic')] | default([]) }}"

# An agent that is not masked is left as it is: its own configuration may have it exit.
auto_reboot_unwanted: "{{ 'LoadState=masked' if auto_reboot_enabled | bool else 'LoadState=loaded|ActiveState=activ.*' }}"
