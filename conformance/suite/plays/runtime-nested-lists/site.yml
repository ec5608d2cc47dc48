- hosts: all
  gather_facts: false
  module_defaults:
    file: {mode: "0700"}
  tasks:
    - shell: mkdir -p one two; touch one/a two/b
      args: {chdir: "{{ root }}"}
    - find: {paths: "{{ root }}/{{ item }}"}
      loop: [one, none, two]
      when: item != 'none'
      register: found
    - shell: echo "{{ item.0.item }} {{ item.1.path | basename }}" >> {{ root }}/log
      with_subelements: ["{{ found.results }}", files]
    - shell: printf 'x\ny\n'
      register: lines
    - shell: echo "{{ item }}" >> {{ root }}/log
      with_items: ["{{ lines.stdout_lines }}", 3, "{{ lines.stdout_lines }}"]
    - shell: echo "{{ item.0 }} {{ item.1 }}" >> {{ root }}/log
      with_indexed_items: "{{ lines.stdout_lines }}"
    - shell: echo "{{ item.0 }} {{ item.1 }}" >> {{ root }}/log
      with_nested: [[1, 2], "{{ lines.stdout_lines }}"]
    - file: {path: "{{ root }}/omitted", state: directory, mode: "{{ omit }}"}
    - file: {path: "{{ root }}/defaulted", state: directory}
    - ansible.builtin.file: {path: "{{ root }}/full", state: directory}
