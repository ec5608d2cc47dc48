- hosts: all
  tasks:
    - copy: {content: "{{ ansible_default_ipv4.address }}", dest: /run/address}
