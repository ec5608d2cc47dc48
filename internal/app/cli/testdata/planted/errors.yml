# Each task is an error that would quote a secret.
- hosts: one
  gather_facts: false
  tasks:
    - debug: {msg: "{{ word }} {{ vault_table[inline] }}"}
    - debug: {msg: "{{ vault_table.CANAR }}"}
    - debug: {msg: "{{ word | from_json }}"}
    - debug: {msg: "{{ 'a' | regex_search('(' ~ word) }}"}
    - debug: {msg: "{{ lookup('file', word | b64encode) }}"}
    - debug: {msg: "{{ lookup('file', word, errors='warn') }}"}
    - debug: {msg: "{{ undef(hint=from_file) }}"}
    - file: {path: /a, state: "{{ word }}"}
    - file: {path: /a, mode: "{{ inline }}"}
    - file: "{{ vault_table }}"
    - include_tasks: "{{ word }}.yml"
    - include_role: {name: "{{ word }}"}
    - include_vars: broken.yml
    - template: {src: broken.j2, dest: /a}
    - assert: {that: word == '', fail_msg: "it is {{ word }}"}
    - assert: {that: word == '', fail_msg: the word must be empty}
    - command: "true"
      notify: "{{ word }}"
    - command: "true"
      delegate_to: "{{ word }}"
    - copy: {content: "[Service]\n{{ word }}\n[{{ word }}\n", dest: "/etc/systemd/system/{{ word }}.service"}
    - copy: {content: "{{ word }}", dest: /a, mdoe: "0600"}
