- hosts: servers
  gather_facts: false
  tasks:
    - set_fact:
        url: https://{{ ansible_host }}

- hosts: all
  gather_facts: false
  tasks:
    - name: Only on servers
      copy: {dest: /etc/server.conf, content: "server\n"}
      when: inventory_hostname in groups.servers

    - name: Describe the node
      copy:
        dest: /etc/node.conf
        content: |
          name={{ inventory_hostname }} ({{ inventory_hostname_short }})
          address={{ hostvars[inventory_hostname].ansible_host }}
          server={{ hostvars[groups.servers[0]].url }}
          slots={{ slots }}
      when: inventory_hostname in groups.nodes
