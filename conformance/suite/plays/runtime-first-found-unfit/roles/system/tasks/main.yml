- shell: test -e {{ root }}/log && echo two || echo one
  register: kind
  changed_when: false
- include_vars: "{{ item }}"
  with_first_found: ["{{ kind.stdout }}.yml"]
- include_tasks: "{{ item }}"
  with_first_found: [{files: ["{{ kind.stdout }}.yml"], paths: [../tasks], skip: true}]
- include_tasks: "{{ item }}"
  with_first_found: [{files: ["{{ kind.stdout }}.yml"], paths: ["{{ playbook_dir }}"], skip: true}]
- shell: echo {{ word }} >> {{ root }}/log
