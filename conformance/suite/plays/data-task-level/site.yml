- hosts: all
  gather_facts: false
  tasks:
    - command:
        argv:
          - echo
          - '{"s": "x", "mode": 416, "deep": [[1, [2, [3, [4]]]]], "users": [{"name": "a", "keys": [1, 2]}, {"name": "b", "keys": [3]}, {"name": "c"}]}'
      register: raw
      changed_when: false
    - set_fact: {d: "{{ raw.stdout | from_json }}"}

    - name: A mode that is a number, and a state that needs no src
      copy: {dest: "{{ root }}/mode", content: x, mode: "{{ d.mode }}"}
    - file: {path: "{{ root }}/state", state: "{{ d.state | default('directory') }}", mode: "{{ d.mode + 64 }}"}

    - name: Items that only the node finds to be omit
      set_fact:
        few: {a: "{{ d.no | default(omit) }}", b: ["{{ d.no | default(omit) }}", "{{ d.s | default(omit) }}"]}
        many:
          - "{{ d.a | default(omit) }}"
          - "{{ d.b | default(omit) }}"
          - "{{ d.c | default(omit) }}"
          - "{{ d.s | default(omit) }}"
          - "{{ d.e | default(omit) }}"
          - "{{ d.f | default(omit) }}"
    - command: {argv: [echo, "{{ d.no | default(omit) }}", "{{ d.s | default(omit) }}"]}
      register: echoed
      changed_when: false
    - copy:
        dest: "{{ root }}/omit"
        content: "{{ few | to_json }} {{ few | length }} {{ few.b | length }} {{ many }} {{ echoed.stdout }}"

    - name: How deep each list is flattened
      copy:
        dest: "{{ root }}/nested"
        content: |
          {% for deep in [d.deep, [[1, [2, [3, [4]]]]]] %}
          {{ query('nested', deep) }} {{ query('nested', deep, deep) }} {{ query('nested', deep, deep, deep) }}
          {{ query('together', deep, deep) }} {{ query('cartesian', deep, deep) }}
          {% endfor %}

    - name: A loop over a list with many alternatives
      set_fact: {picked: "{{ picked | default([]) + [{'n': item}] }}"}
      loop: "{{ range(1, 13) | list }}"
      when: d.mode % item == 0
    - set_fact: {joined: "{{ joined | default('') ~ item.n }}"}
      loop: "{{ picked }}"
    - copy: {dest: "{{ root }}/many", content: "{{ joined }}"}

    - name: What an included loop has set outlasts its failure
      block:
        - include_tasks: user.yml
          loop: "{{ d.users }}"
          loop_control: {loop_var: user}
        - set_fact: {seen: []}
      rescue:
        - copy: {dest: "{{ root }}/rescued", content: "{{ seen }} {{ total }} {{ done }}"}
