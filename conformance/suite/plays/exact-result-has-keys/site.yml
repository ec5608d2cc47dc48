# What can be asked of a result's keys without listing them, and the results that can be listed.
- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - {stat: {path: /}, register: one}
    - {stat: {path: "{{ item }}"}, loop: [/, /no/such/path], register: each}
    - {stat: {path: /}, when: false, loop: [1], register: skipped}
    - {stat: {path: /}, loop: [], register: empty}
    - {block: [{debug: {msg: "{{ nothing }}"}, register: broken}], rescue: [{set_fact: {kept: "{{ one }}"}}]}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for r in [one, kept, one.stat, each] + each.results + each.results | map(attribute='stat') | list %}
          {{ 'stat' in r }} {{ 'stat' in r.keys() }} {{ 'isdir' not in r.keys() | list }} {{ 'results' in r | list }} {{ r is defined }}
          {{ r | length > 0 }} {{ r | length == 0 }} {{ r | count != 0 }} {{ 1 <= r | length }} {{ r | length > 1 }} {{ r.keys() | list | length > 0 }}
          {{ 'y' if r else 'n' }} {{ 'y' if r.keys() else 'n' }} {{ 'y' if r | length else 'n' }}
          {% endfor %}
          {{ each.results | length }} {{ skipped.results[0] | list }} {{ empty | list }} {{ broken | list }}
