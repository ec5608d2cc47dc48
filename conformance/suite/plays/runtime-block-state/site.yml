- hosts: all
  gather_facts: false
  tasks:
    - block:
        - shell: echo one >> {{ root }}/log
          notify: h
        - command: "false"
      rescue:
        - meta: flush_handlers
        - shell: echo rescued >> {{ root }}/log
    - block:
        - command: "false"
          ignore_errors: true
        - fail: {msg: "boom {{ 1 + 1 }}"}
          when: ansible_failed_result.rc == 1
      rescue:
        - shell: echo "{{ ansible_failed_result.msg }}" >> {{ root }}/log
      ignore_errors: false
    - block:
        - command: "false"
        - shell: echo continues >> {{ root }}/log
      rescue:
        - shell: echo no rescue >> {{ root }}/log
      ignore_errors: true
    - stat: {path: "{{ root }}/x"}
      register: x
    - block:
        - file: {path: "{{ root }}/x", state: directory}
        - stat: {path: "{{ root }}/x"}
          register: x
        - shell: echo "not reached, as the condition is read again" >> {{ root }}/log
      when: not x.stat.exists
    - shell: echo "{{ x.stat.exists | default('skipped') }}" >> {{ root }}/log
    - command: echo 5
      register: n
      check_mode: false
    - command: touch {{ root }}/dry
      check_mode: true
      register: dry
    - copy: {content: x, dest: "{{ root }}/dry2"}
      check_mode: true
      register: dry2
      notify: h
    - shell: echo "{{ dry is skipped }} {{ dry2 is changed }}" >> {{ root }}/log
    - assert:
        that: ["n.stdout | int > 3", "n.stdout is match('^[0-9]+$')"]
      register: a
    - assert: {that: n.stdout == '4', fail_msg: "got {{ n.stdout }}"}
      register: b
      ignore_errors: true
    - shell: echo "{{ a.msg }} {{ b.msg }} {{ b is failed }}" >> {{ root }}/log
    - set_fact: {total: "{{ total | default(0) | int + item | int }}"}
      loop: "{{ range(n.stdout | int) | list }}"
    - set_fact: {by: "{{ by | default({}) | combine({item: n.stdout}) }}"}
      loop: [p, q]
    - shell: echo "{{ total }} {{ by.q }}" >> {{ root }}/log
    - shell: echo handled >> {{ root }}/log
      notify: fails
  handlers:
    - name: h
      shell: echo h >> {{ root }}/log
    - name: fails
      command: "false"
      register: hf
      failed_when: hf.rc > 1
      notify: last
    - name: last
      shell: echo last {{ hf.rc }} >> {{ root }}/log
      when: hf.rc == 1
