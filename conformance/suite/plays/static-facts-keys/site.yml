- hosts: all
  gather_facts: false
  vars:
    wanted: [kernel, system]
    line: "{{ wanted | difference(ansible_facts.keys() | list) | sort }} {{ wanted | intersect(ansible_facts.keys() | list) | sort }} {{ 'kernel' in ansible_facts | list }}"
  tasks:
    - copy: {dest: "{{ root }}/before", content: "{{ line }}"}
    - setup: {filter: ansible_system}
    - copy: {dest: "{{ root }}/some", content: "{{ line }}"}
    - setup: {gather_subset: [min]}
      when: wanted | difference(ansible_facts.keys() | list) | length > 0
    - copy: {dest: "{{ root }}/all", content: "{{ line }}"}
