- hosts: all
  gather_facts: false
  vars: {writer: shell}
  tasks:
    - name: Every item of an include is decided before the first runs
      include_tasks: stop.yml
      loop: [1, 2]
      when: stopped is undefined
    - stat: path={{ root }}/made
      register: made
    - include_tasks: make.yml
      loop: [1, 2]
      when: not made.stat.exists

    - shell: echo known {{ item }} {{ ansible_loop.allitems is defined }} >> {{ root }}/log
      loop: [1, 2, 3]
      loop_control: {break_when: item == 2, extended: true, extended_allitems: false}
    - command: test {{ item }} -ge 2
      loop: [1, 2, 3]
      loop_control: {break_when: tried.rc == 0, pause: 0.1}
      register: tried
      failed_when: false
    - action: "{{ writer }} echo tried {{ tried.results | length }} >> {{ root }}/log"
      loop:

    - command: echo 1.5 2
      register: numbers
    - set_fact: {sum: "{{ sum | default(0.0) + item | float }}"}
      loop: "{{ numbers.stdout.split() }}"
      register: sums
    - include_tasks: gather.yml
      vars: {gathered: given}
    - shell: echo {{ sums.results[0].ansible_facts.sum }} {{ sum }} {{ gathered }} >> {{ root }}/log
    - shell: echo {{ item | join }} >> {{ root }}/log
      with_nested: [[1], ab]

    - set_fact: {fresh: 1, cacheable: true}
      changed_when: fresh is defined
    - block:
        - include_vars: more.yml
          changed_when: more is defined
        - assert: {that: ansible_facts.fresh == 2}
      rescue:
        - shell: echo {{ more }} {{ ansible_failed_result.msg }} >> {{ root }}/log

    - name: A loop in which one item fails keeps nothing of the others
      set_fact: {last: "{{ item }}"}
      loop: "{{ numbers.stdout.split() }}"
      failed_when: item == '2'
      ignore_errors: true
    - block:
        - set_fact: {last: "{{ item.name }}"}
          loop: [{name: a}, {}]
      rescue:
        - shell: echo {{ last | default('nothing') }} >> {{ root }}/log
