- hosts: all
  connection: local
  gather_facts: false
  handlers:
    - name: mark
      file: {path: "{{ root }}/notified", state: directory}
  tasks:
    - notify: mark
      ignore_errors: true
      block:
        - {debug: {}, changed_when: true, notify: "{{ omit }}", timeout: "{{ omit }}"}
        - {fail: {}, ignore_errors: "{{ omit }}"}
        - {debug: {}, when: "{{ omit }}", register: condition}
        - {debug: {}, environment: {A: "{{ nowhere_set }}"}, register: environ}
    - check_mode: true
      block:
        - {file: {path: "{{ root }}/null", state: directory}, check_mode: null}
        - include_tasks: {file: make.yml, apply: {check_mode: "{{ omit }}"}}
    - copy: {dest: "{{ root }}/out", content: "{{ condition is failed }} {{ environ is failed }}"}
