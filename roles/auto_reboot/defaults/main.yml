---
# meta/argument_specs.yml describes each variable.

auto_reboot_enabled: false
