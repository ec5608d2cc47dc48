- hosts: all
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - set_fact: {who: "{{ inventory_hostname }}"}
      run_once: true
    - set_fact: {mine: "{{ inventory_hostname }} {{ own }}"}
      delegate_to: localhost
    - debug: {msg: "{{ own }}"}
      run_once: true
      register: d
      when: own == 2
    - assert: {that: own == 1}
      run_once: true
      delegate_to: 127.0.0.1
    - include_tasks: inc.yml
    - copy:
        dest: "{{ root }}/{{ inventory_hostname }}/f"
        content: "{{ who }} {{ mine }} {{ d is skipped }} {{ groups.all | map('extract', hostvars, 'mine') | list }} {{ inc | default('-') }}\n"
