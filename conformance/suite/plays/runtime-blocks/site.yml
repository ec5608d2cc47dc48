- hosts: all
  connection: local
  gather_facts: false
  vars:
    log: ">> {{ root }}/log"
  tasks:
    - block:
        - set_fact: {stage: one}
        - command: "true"
        - set_fact: {stage: two}
        - name: inner block
          block:
            - name: the culprit
              shell: exit 4
              register: culprit
            - set_fact: {stage: never}
          always:
            - shell: echo "inner always {{ stage }} {{ culprit.rc }} {{ culprit is failed }}" {{ log }}
        - command: "true"
          register: unreached
      rescue:
        - shell: echo "{{ ansible_failed_task.name }} {{ ansible_failed_result.rc }} {{ unreached is defined }}" {{ log }}
        - set_fact: {rescued: true}
    - block:
        - assert: {that: stage == 'three'}
        - shell: echo "assert passed" {{ log }}
      rescue:
        - include_vars: "{{ stage }}.yml"
    - block:
        - command: echo {{ no_such_variable }}
      rescue:
        - set_fact: {caught: known}
    - block:
        - set_fact: {calm: true}
      rescue:
        - shell: echo "not needed" {{ log }}
    - include_vars: absent.yml
      ignore_errors: true
      register: absent
    - shell: echo "{{ rescued }} {{ colour }} {{ caught }} {{ calm }} {{ absent is failed }}" {{ log }}
    - command: "true"
      when: culprit.stdout_lines[3] == 'x'
      register: undecided
      ignore_errors: true
    - shell: echo "{{ undecided is failed }} {{ undecided is skipped }}" {{ log }}
      notify: dropped
    - stat: {path: "{{ root }}/seen"}
      register: seen
    - meta: end_host
      when: seen.stat.exists
    - set_fact: {stayed: true}
    - file: {path: "{{ root }}/seen", state: directory}
  handlers:
    - name: dropped
      shell: echo "handler {{ stayed }}" {{ log }}
- hosts: all
  connection: local
  gather_facts: false
  force_handlers: true
  tasks:
    - shell: echo "next play {{ stayed | default('left early') }} {{ culprit.rc }}" >> {{ root }}/log
      notify: forced
    - command: "false"
  handlers:
    - name: forced
      shell: echo forced >> {{ root }}/log
