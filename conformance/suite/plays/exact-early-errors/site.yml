# What is ignored of the errors that come before a module runs, and what a rescue sees of the rest.
- hosts: all
  gather_facts: false
  vars: {nope: false}
  tasks:
    - {raw: echo, register: node}
    - block:
        - {debug: {}, when: missing, ignore_errors: "{{ nope }}", register: known}
        - {debug: {}, when: [node.rc == 0, missing], ignore_errors: "{{ nope }}", register: late}
        - {debug: {}, loop: "{{ missing }}", ignore_errors: "{{ omit }}", register: looped}
        - {raw: echo, environment: {A: "{{ missing }}"}, ignore_errors: "{{ nope }}"}
        - {include_tasks: log.yml, when: missing, ignore_errors: true}
        - {include_tasks: "{{ missing }}", ignore_errors: true}
        - raw: "echo went on {{ known is failed }} {{ late is failed }} {{ looped is failed }} >>{{ root }}/log"
        - {raw: "echo {{ missing }}", ignore_errors: "{{ nope }}"}
      rescue:
        - raw: "echo an argument is rescued >>{{ root }}/log"
    - block:
        - {raw: "false", loop: [1, 2], when: item == 1 or missing, ignore_errors: "{{ nope }}"}
      rescue:
        - raw: "echo another item is rescued >>{{ root }}/log"
    - block:
        - {raw: echo}
        - {include_tasks: log.yml, when: [node.rc == 0, missing]}
      rescue:
        - raw: "echo include {{ ansible_failed_result is failed }} >>{{ root }}/log"
    - block:
        - check_mode: "{{ omit }}"
          block:
            - {include_role: {name: logs}, ignore_errors: true}
            - {raw: echo, ignore_errors: "{{ nope }}"}
      rescue:
        - raw: "echo omit on a block >>{{ root }}/log"
    - block:
        - include_tasks: {file: log.yml, apply: {no_log: "{{ omit }}"}}
        - include_tasks: {file: log.yml, apply: {no_log: "{{ omit }}"}}
          loop: [1]
      rescue:
        - raw: "echo omit applied in a loop >>{{ root }}/log"
    - block:
        - block: [raw: exit 1]
          always: [raw: exit 2]
      rescue:
        - raw: "echo the last failure {{ ansible_failed_result.rc }} >>{{ root }}/log"
    - include_tasks: {file: quiet.yml, apply: {no_log: "{{ nope }}"}}
