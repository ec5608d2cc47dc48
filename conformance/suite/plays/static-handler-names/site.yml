- hosts: all
  connection: local
  gather_facts: false
  vars:
    log: ">> {{ root }}/log"
    unit: web
  roles: [first, second]
  tasks:
    - command: "true"
      notify: [twin, topic, late, restart web]
    - meta: flush_handlers
    - shell: echo between {{ log }}
    - command: "false"
      ignore_errors: true
      notify: twin
    - command: "true"
      notify: "{{ item }}"
      loop: [listener, included]
    - set_fact: {note: set later}
  post_tasks:
    - command: "true"
      notify: late
  handlers:
    - {name: early, shell: "echo early {{ log }}"}
    - {name: twin, shell: "echo first twin {{ log }}"}
    - {name: twin, shell: "echo second twin {{ log }}"}
    - {name: listener, shell: "echo first listener {{ note | default('') }} {{ log }}", listen: topic}
    - {name: listener, shell: "echo second listener {{ log }}", listen: topic}
    - {name: topic, shell: "echo named as the topic {{ log }}"}
    - {shell: "echo nameless {{ log }}", listen: topic}
    - {name: "restart {{ unit }}", shell: "echo {{ item }} {{ log }}", loop: [stop, start]}
    - {name: included, include_tasks: steps.yml}
    - {name: late, shell: "echo late {{ log }}", notify: early}
    - {name: never notified, shell: "echo {{ undefined_here }} {{ log }}"}
