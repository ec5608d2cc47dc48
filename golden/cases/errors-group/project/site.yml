- hosts: spot
  gather_facts: false
  tasks:
    - copy: {dest: /etc/a, content: "{{ groups.nodes | join(',') }}"}
    - copy: {dest: /etc/b, content: "{{ groups.spot | length }}"}
    - copy: {dest: /etc/c, content: "{{ ansible_play_hosts_all[0] }}"}
    - copy: {dest: /etc/d, content: "{% for h in hostvars %}{{ h }}{% endfor %}"}
    - copy: {dest: /etc/e, content: "{{ groups.servers + groups.spot }}"}
    - copy: {dest: /etc/f, content: "{{ query('inventory_hostnames', 'nodes') }}"}
    - command: /bin/true
      run_once: true
    - set_fact: {first: "{{ inventory_hostname }}"}
      run_once: true
    - copy: {dest: /etc/g, content: "{{ first }}"}
    - include_tasks: "{{ inventory_hostname }}.yml"
    - command: /bin/true {{ item }}
      loop: "{{ groups.spot }}"
    - command: /bin/true {{ item }}
      with_items: "{{ groups.spot }}"
