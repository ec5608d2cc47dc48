- hosts: all
  gather_facts: false
  vars:
    ansible_async_dir: "{{ root }}/../jobs"
  tasks:
    - copy: {dest: "{{ root }}/a", content: "needle\n", mode: "0600"}
    - copy: {dest: "{{ root }}/b", content: "hay\n", mode: "0644"}
    # rolec's own find lacks this option,
    - find: {paths: "{{ root }}", mode: "0600"}
      register: found
      async: 60
      poll: 1
    # its lineinfile this value,
    - lineinfile: {path: "{{ root }}/b", line: straw, encoding: ascii}
    # and its find this field.
    - find: {paths: "{{ root }}", patterns: a}
      register: searched
    - stat: {path: "{{ root }}/{{ item }}"}
      loop: [a]
      register: looked
    - copy:
        dest: "{{ root }}/out"
        mode: "0644"
        content: "{{ found.files | map(attribute='path') | map('basename') | list }} {{ searched.msg }} {{ looked.results[0].invocation.module_args.follow }} {{ found.finished }} {{ found.stdout_lines }}\n"
