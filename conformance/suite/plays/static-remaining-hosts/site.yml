- hosts: all
  gather_facts: false
  order: reverse_sorted
  tasks:
    - meta: end_host
      when: inventory_hostname == 'b'
    - file: path={{ root }}/{{ inventory_hostname }} state=directory
    - copy:
        dest: "{{ root }}/{{ inventory_hostname }}/hosts"
        content: "{{ ansible_play_hosts }}, as {{ ansible_play_batch }}, of {{ ansible_play_hosts_all }}\n"
