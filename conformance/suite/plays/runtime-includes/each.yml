- set_fact: {seen: "{{ seen | default([]) + [line ~ n] }}"}
- file: {path: "{{ root }}/{{ line }}{{ item }}", state: directory}
  loop: [1, 2]
  register: made
- shell: echo made {{ line }} >> {{ root }}/log
  when: made is changed
