- hosts: all
  gather_facts: false
  vars:
    shop: {early: "{{ late }}", list: [1], inner: {x: 1}, scalar: 5}
    other: {kept: 1}
    template: "{{ other }}"
    late: 1
  tasks:
    - {include_vars: {file: more/a.yml, name: named}, register: plain}
    - include_vars: {file: "more/{{ item }}.yml", hash_behaviour: merge}
      loop: [a, b]
    - include_vars: {dir: more, name: other, hash_behaviour: merge}
    - set_fact: {late: 2}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ shop | to_json }}
          {{ template | to_json }}
          {{ other | to_json }}
          {{ plain.ansible_facts | list | join }} {{ plain.ansible_facts.named.shop.list | to_json }}
