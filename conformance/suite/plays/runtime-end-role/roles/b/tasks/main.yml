- stat: {path: "{{ root }}/b"}
  register: b
- block:
    - include_tasks: maybe.yml
    - set_fact: {in_b: went on}
  always:
    - shell: echo always >> {{ root }}/log
- file: {path: "{{ root }}/b", state: directory}
- shell: echo b >> {{ root }}/log
