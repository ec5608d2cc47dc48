# To list or count the fields of a result takes Ansible's own module.
- hosts: all
  connection: local
  gather_facts: false
  tasks:
    # The first result also tells which Python Ansible has found.
    - {command: "true", changed_when: false}
    - {copy: {dest: "{{ root }}/file", content: pear}}
    - {stat: {path: /}, register: listed}
    - {stat: {path: /}, register: counted}
    - {stat: {path: "{{ root }}/file"}, register: inner}
    - {stat: {path: "{{ item }}"}, loop: [/, /no/such/path], register: each}
    - {find: {paths: "{{ root }}", patterns: file}, register: found}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ listed.keys() | list }} {{ counted | length }}
          {% for name in inner.stat %}{{ name }} {% endfor %}

          {{ each.results | map('list') | list }}
          {{ found.files[0] | list }}
