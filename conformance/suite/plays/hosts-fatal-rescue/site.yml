- hosts: all
  gather_facts: false
  any_errors_fatal: true
  vars:
    log: "{{ root }}/{{ inventory_hostname }}"
  tasks:
    - {command: printenv NODE, register: me, changed_when: false}
    - name: Nobody fails
      block:
        - {command: "true", changed_when: false}
        - {command: "false", changed_when: false, ignore_errors: true}
      rescue:
        - lineinfile: {path: "{{ log }}", create: true, line: needless rescue}
    - name: One fails
      block:
        - block:
            - {command: "test {{ me.stdout }} != two", changed_when: false}
            - lineinfile: {path: "{{ log }}", create: true, line: went on}
          always:
            - lineinfile: {path: "{{ log }}", create: true, line: inner always}
      rescue:
        - lineinfile: {path: "{{ log }}", line: "rescue {{ ansible_failed_task is defined }}"}
      always:
        - lineinfile: {path: "{{ log }}", line: always}
    - name: Two fail, and the third skips the task
      block:
        - {fail: {msg: "no"}, when: inventory_hostname != 'one'}
      rescue:
        - lineinfile: {path: "{{ log }}", line: "second rescue {{ ansible_failed_task is defined }}"}
    - name: A host is outside the include
      block:
        - {include_tasks: inner.yml, when: me.stdout != 'three'}
        - lineinfile: {path: "{{ log }}", line: after the include}
      rescue:
        - lineinfile: {path: "{{ log }}", line: outer rescue}
    - name: Only one pass of a loop fails
      include_tasks: pass.yml
      loop: [x, y, z]
    - name: It is not fatal
      any_errors_fatal: false
      block:
        - {command: "test {{ me.stdout }} != one", changed_when: false}
      rescue:
        - lineinfile: {path: "{{ log }}", line: own rescue}
    - lineinfile: {path: "{{ log }}", line: end}
