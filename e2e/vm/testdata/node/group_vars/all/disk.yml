---
rolec_butane:
  - |
    storage:
      disks:
        - device: {{ spare_disk }}
          wipe_table: true
          partitions: [{label: data, number: 1}]
      filesystems:
        - {device: /dev/disk/by-partlabel/data, path: /var/lib/data, format: ext4, label: data, with_mount_unit: true}
