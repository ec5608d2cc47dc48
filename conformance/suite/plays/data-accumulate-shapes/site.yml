- hosts: all
  gather_facts: false
  tasks:
    - command: >-
        printf '%s\n' '[ ]' '{ }' '[[], [1, "]"], [], [{"a": null}]]' '[{}, {"a": 1, "b": {"x": 1}}, {}, {"b": {"y": 2}, "}": 3}, {"a": 4}]' '[1, 2.5]'
      register: raw
      changed_when: false
    - set_fact:
        spaced_list: "{{ raw.stdout_lines[0] | from_json }}"
        spaced_dict: "{{ raw.stdout_lines[1] | from_json }}"
        total: "{{ raw.stdout_lines[4] | from_json | first }}"
    - set_fact:
        spaced_list: "{{ spaced_list + item }}"
        fresh_list: "{{ fresh_list | default([]) + item }}"
      loop: "{{ raw.stdout_lines[2] | from_json }}"
    - set_fact:
        spaced_dict: "{{ spaced_dict | combine(item) }}"
        fresh_dict: "{{ fresh_dict | default({}) | combine(item) }}"
        deep_dict: "{{ deep_dict | default({}) | combine(item, recursive=true) }}"
      loop: "{{ raw.stdout_lines[3] | from_json }}"
    - set_fact: {total: "{{ total + item }}"}
      loop: "{{ raw.stdout_lines[4] | from_json }}"
    - set_fact: {mixed: "{{ mixed | default([]) + item }}"}
      loop: "{{ raw.stdout_lines[3] | from_json }}"
      register: mixing
      ignore_errors: true
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ spaced_list }} {{ fresh_list | to_json }}
          {{ spaced_dict }} {{ fresh_dict | to_json }} {{ fresh_dict | length }} {{ deep_dict }}
          {{ total }} {{ mixing is failed }}
