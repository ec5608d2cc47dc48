- hosts: all
  connection: local
  gather_facts: false
  vars:
    ansible_async_dir: "{{ root }}/../jobs"
  tasks:
    - shell: echo out
      async: 60
      poll: 1
      register: good
    - shell: echo out; exit 3
      async: 60
      poll: 1
      register: bad
      ignore_errors: true
    - file: {path: "{{ root }}/folder", state: directory}
      async: 60
      poll: 1
      register: other
    - command: sleep 9
      async: 1
      poll: 1
      register: late
      failed_when: false
    - command: "true"
      async: 0
      poll: 0
      register: plain
    - copy: {dest: "{{ root }}/copied", content: ""}
      async: 60
      failed_when: false
      register: refused
      ignore_errors: true
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for r in [good, bad, other, late, plain, refused] %}
          started={{ r.started | default('-') }} finished={{ r.finished | default('-') }} changed={{ r.changed }} failed={{ r.failed }}
            rc={{ r.rc | default('-') }} {{ r.stdout_lines | default('-') }} [{{ r.msg | default('-') }}]
          {% endfor %}
