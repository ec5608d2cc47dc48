- hosts: all
  connection: local
  gather_facts: false
  vars:
    log: ">> {{ root }}/log"
  roles:
    - {role: outer, fourth: parameter, vars: {second: keyword}}
    - {role: base, when: false}
    - base
    - base
  tasks:
    - shell: echo "play {{ first }} {{ second }} {{ fourth | default('-') }} {{ later_default }} {{ role_names }}" {{ log }}
    - set_fact: {chosen: fact}
    - include_role: {name: later}
      vars: {chosen: include, first: include}
    - import_role: {name: later, tasks_from: other}
      vars: {chosen: import, first: import}
    - include_tasks: show.yml
      vars: {chosen: include, own: include}
    - import_tasks: show.yml
      vars: {chosen: import, own: import}
    - include_role: {name: private, public: "{{ item }}", allow_duplicates: false}
      loop: [false]
    - shell: echo "{{ private_default | default('hidden') }}" {{ log }}
    - include_role: {name: private, public: true}
    - shell: echo "{{ private_default | default('hidden') }}" {{ log }}
