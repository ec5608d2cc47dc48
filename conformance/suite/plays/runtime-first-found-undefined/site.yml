- hosts: all
  gather_facts: false
  tasks:
    - shell: echo ID=os; if test -e {{ root }}/log; then echo VARIANT=small; fi
      register: release
      changed_when: false
    - include_vars: "{{ item }}"
      with_first_found: ["{{ keys.ID }}-{{ keys.VARIANT }}.yml", "{{ keys.ID }}.yml"]
      vars:
        keys: "{{ dict(release.stdout_lines | map('split', '=')) }}"
    - shell: echo {{ chosen }} >> {{ root }}/log
