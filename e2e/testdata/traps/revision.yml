---
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.copy: {dest: /srv/early, content: "{{ revision }}\n", mode: "0644"}

    - ansible.builtin.shell: touch /run/reached; {{ obstacle }}
      when: revision == 'old'

    - ansible.builtin.copy: {dest: /srv/late, content: "{{ revision }}\n", mode: "0644"}
