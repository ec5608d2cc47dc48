- hosts: all
  gather_facts: false
  tasks:
    - shell: echo task >> {{ root }}/log
      notify: second
    - meta: flush_handlers
    - shell: echo between >> {{ root }}/log
    - shell: echo item {{ item }} >> {{ root }}/log
      loop: [1, 2]
      changed_when: item == 2
      notify: "restart {{ item }}"
    - include_tasks: inc.yml
    - block:
        - shell: echo in block >> {{ root }}/log
      notify: topic
  post_tasks:
    - shell: echo post >> {{ root }}/log
  handlers:
    - name: first
      shell: echo first >> {{ root }}/log
    - name: second
      shell: echo second >> {{ root }}/log
      notify: [first, third]
    - name: third
      shell: echo third >> {{ root }}/log
      when: false
      notify: fourth
    - name: fourth
      shell: echo fourth >> {{ root }}/log
    - name: restart 1
      shell: echo r1 >> {{ root }}/log
    - name: restart 2
      shell: echo r2 >> {{ root }}/log
    - name: included
      include_tasks: h.yml
    - shell: echo "loop {{ item }}" >> {{ root }}/log
      loop: [a, b]
      listen: topic
      register: looped
    - shell: echo "{{ looped.results | length }}" >> {{ root }}/log
      listen: topic
    - name: by fact
      set_fact: {from_handler: yes}
      listen: topic
- hosts: all
  gather_facts: false
  tasks:
    - shell: echo "{{ from_handler | default('no') }}" >> {{ root }}/log
