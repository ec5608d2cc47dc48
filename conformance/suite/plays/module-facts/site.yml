- hosts: all
  vars:
    of_play: play
  tasks:
    - set_fact: {of_task: task}
    - site_facts: {json: '"of_play": 1, "of_task": 1, "site_rack": "fact", "colour": "red", "ansible_depth": 2, "nested": {"a": 1}, "ports": [{"port": 22}]'}
    - site_facts: {json: '"nested": {"b": 2}, "own": 1'}
      changed_when: own == 1
    - site_facts: {json: '"colour": "blue", "site_lost": 1', fails: "true"}
      ignore_errors: true
    - site_facts: {json: '"site_{{ item }}": "{{ item }}"'}
      loop: [a, b]
    - site_facts: {json: '"site_{{ item }}": 1', fails: "{{ (item == 'd') | to_json }}"}
      loop: [c, d]
      ignore_errors: true
    - site_facts: {json: '"site_{{ item }}": 1'}
      loop: "{{ ansible_facts.nested | list | map('upper') }}"
    - site_facts: {json: '"colour": "green"'}
      when: colour == 'blue'
    # A name that nothing sets is still settled when compiling.
    - include_tasks: "{{ optional_file | default('write.yml') }}"
      when: never_set is not defined
