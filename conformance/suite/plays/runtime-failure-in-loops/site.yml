- hosts: all
  gather_facts: false
  tasks:
    - shell: echo {{ item }} >> {{ root }}/log; exit {{ item }}
      loop: [0, 1, 0]
      register: r
      ignore_errors: true
    - shell: echo "{{ r.failed }} {{ r.results | map(attribute='rc') | list }} {{ r.results | selectattr('failed') | map(attribute='item') | list }} {{ r.results | rejectattr('rc', 'eq', 0) | list | length }} {{ r.msg }}" >> {{ root }}/log
    - shell: echo again {{ item.item }} >> {{ root }}/log
      loop: "{{ r.results }}"
      when: item is failed
    - shell: echo once {{ item.item }} >> {{ root }}/log
      loop: "{{ r.results | selectattr('rc', 'ne', 0) | list }}"
    - block:
        - shell: echo b{{ item }} >> {{ root }}/log; exit {{ item }}
          with_items: [0, 2, 0]
        - shell: echo not reached >> {{ root }}/log
      rescue:
        - shell: echo "rescue {{ ansible_failed_result.results | length }}" >> {{ root }}/log
        - fail: {msg: again}
          ignore_errors: true
          register: f
      always:
        - shell: echo "always {{ f.msg }} {{ f is failed }}" >> {{ root }}/log
    - shell: echo x >> {{ root }}/count; wc -l < {{ root }}/count
      register: c
      until: c.stdout | int % 3 == 0
      retries: 5
      delay: 0
    - shell: echo "{{ c.attempts }}" >> {{ root }}/log
    - command: "false"
      register: d
      retries: 2
      delay: 0
      until: d.rc == 0
      ignore_errors: true
    - shell: echo "{{ d.attempts }} {{ d.failed }} {{ d.changed }}" >> {{ root }}/log
    - command: "false"
      register: e
      failed_when: e.rc not in [0, 1]
      changed_when: e.rc == 0
    - shell: echo "{{ e.failed }} {{ e.changed }} {{ e.failed_when_result }} {{ e.changed_when_result | default('-') }} {{ e is success }} {{ e.stdout_lines }}" >> {{ root }}/log
    - command: "true"
      when: false
      register: s
    - shell: echo "{{ s is skipped }} {{ s.rc | default('none') }} {{ s is success }} {{ s is failed }} {{ s.failed is defined }} {{ s.false_condition }}" >> {{ root }}/log
    - command: "true"
      loop: []
      register: empty
    - shell: echo "{{ empty.results }} {{ empty.skipped }} {{ empty.changed }} {{ empty.skipped_reason }}" >> {{ root }}/log
