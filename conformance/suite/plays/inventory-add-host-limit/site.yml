- hosts: all
  gather_facts: false
  tasks:
    - add_host: {name: "{{ inventory_hostname }}-{{ item }}", groups: "{{ item }}"}
      loop: [wanted, unwanted]

- hosts: all
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - copy: {dest: "{{ root }}/{{ inventory_hostname }}/seen", content: "{{ ansible_play_hosts | join(',') }} of {{ groups.all | join(',') }}\n"}
