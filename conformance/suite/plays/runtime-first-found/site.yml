- hosts: all
  gather_facts: false
  tasks:
    - shell: test -e {{ root }}/log && echo 7 || echo 2
      register: minor
      changed_when: false
    - set_fact: {release: "12.{{ minor.stdout }}"}
    - include_vars: "{{ item }}"
      with_first_found: ["None-{{ minor.stdout }}.yml", "Os-{{ minor.stdout }}.yml", Os.yml]
    - include_tasks: "{{ lookup('first_found', {'files': ['t' ~ minor.stdout ~ '.yml', 'other.yml'], 'paths': ['steps']}) }}"
    - include_vars: "Os-{{ ('12.' ~ minor.stdout).split('.')[0] }}.yml"
    - shell: echo "{{ chosen }} {{ major }} {{ ('1.2.' ~ minor.stdout ~ '.4').split('.') | join('-') }} {{ ('1.2' ~ minor.stdout).split('.')[-1] }}" >> {{ root }}/log
