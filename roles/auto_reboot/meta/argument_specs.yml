---
argument_specs:
  main:
    short_description: Keeps Flatcar and Fedora CoreOS from rebooting by themselves
    description:
      - Masks and stops locksmithd and Zincati, which by default reboot for an update without regard to a quorum.
      - The roles of etcd members and control planes depend on it. Other systems are left alone.
    options:
      auto_reboot_enabled:
        type: bool
        description: Whether the system's update agent runs, and reboots as its own configuration says.
