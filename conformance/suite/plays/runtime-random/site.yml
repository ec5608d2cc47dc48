# What is drawn differs on each run, so only what must hold of it is written.
- hosts: all
  gather_facts: false
  vars:
    big: "{{ 1000000000000 | random }}"
    alias: "{{ big }}"
    letters: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
  tasks:
    - set_fact:
        minute: "{{ range(0, 20) | random }}"
        stepped: "{{ 10 | random(100, -30) }}"
        only: "{{ 1 | random }}"
        server: "{{ [{'name': 'a', 'port': 1}, {'name': 'b', 'port': 2}] | random }}"
        word: "{% for i in range(24) %}{{ 'abcdefgh' | random }}{% endfor %}"
        mixed: "{{ letters | shuffle }}"
        each: "{{ [1000000000000, 1000000000000] | map('random') | list }}"
        twice: "{{ big }} {{ big }}"
        apart: "{{ big }} {{ alias }} {{ big }} {{ alias }}"
        kept: "{% set n = 1000000000000 | random %}{{ n == n }}"
        first: "{{ big }}"
        second: "{{ big }}"
    - {command: seq 3, register: numbers, changed_when: false}
    - set_fact: {drawn: "{{ drawn | default([]) + [big] }}"}
      loop: "{{ numbers.stdout_lines }}"
    - include_tasks: included.yml
      when: (5 | random) < 5
    - assert: {that: apart.split() | unique | length == 2}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ minute is integer }} {{ 0 <= minute < 20 }} {{ stepped in [100, 70, 40] }} {{ only }}
          {{ (server.name ~ server.port) in ['a1', 'b2'] }}
          {{ word is match('[a-h]{24}$') }} {{ word | list | unique | length > 1 }}
          {{ mixed | sort | join }} {{ mixed != letters }} {{ [] | shuffle }} {{ 'x' | shuffle }}
          {{ each[0] != each[1] }} {{ twice.split() | unique | length }} {{ kept }} {{ first != second }} {{ first == first }}
          {{ drawn | unique | length }} {{ included }}
