- hosts: all
  gather_facts: false
  tasks:
    - block:
        - command: "true"
          notify: [fails, follows]
        - meta: flush_handlers
      rescue:
        - shell: echo rescued >> {{ root }}/log
  handlers:
    - name: fails
      shell: echo fails >> {{ root }}/log; false
    - name: follows
      shell: echo follows >> {{ root }}/log

- hosts: all
  gather_facts: false
  force_handlers: true
  tasks:
    - command: "true"
      notify: [fails too, forced]
    - block:
        - command: "false"
      rescue:
        - shell: echo a rescue that the tags leave out rescues nothing >> {{ root }}/log
          tags: never
    - shell: echo not reached >> {{ root }}/log
  handlers:
    - name: forced
      shell: echo forced >> {{ root }}/log
    - name: fails too
      shell: echo fails too >> {{ root }}/log; false
