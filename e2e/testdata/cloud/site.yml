- hosts: all
  gather_facts: false
  tasks:
    - name: Say who this is
      copy:
        dest: /etc/identity
        content: "{{ inventory_hostname }} {{ ansible_host }}"
        mode: "0644"
