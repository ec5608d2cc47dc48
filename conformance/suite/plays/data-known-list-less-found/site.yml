- hosts: all
  gather_facts: false
  vars:
    unused: [cramfs, freevxfs, jffs2, hfs, hfsplus, squashfs, udf, vfat, dccp, rds, sctp, tipc, udf]
  tasks:
    - command: echo '[{"type":"vfat"},{"type":"ext4"}]'
      register: mounts
      changed_when: false
    - set_fact:
        unused: "{{ unused | difference(mounts.stdout | from_json | map(attribute='type') | list) }}"
    - copy:
        dest: "{{ root }}/unused"
        content: "{% for name in unused | difference(['rds']) | sort %}{{ name }} {% endfor %}"
    # A template that prints nothing is none, which copy does not take.
    - copy:
        dest: "{{ root }}/nothing"
        content: "{% for name in unused | intersect(['vfat']) %}{{ name }} {% endfor %}"
      ignore_errors: true
