---
- name: Check founding_until
  ansible.builtin.assert:
    that: founding_until | string is match('(20\d\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01]))?$')
    fail_msg: Write founding_until as YYYY-MM-DD.
    quiet: true

- name: Create the folder
  ansible.builtin.file:
    path: /etc/founding
    state: directory
    mode: "0755"

# The comments would cost user-data.
- name: Write the script
  ansible.builtin.copy:
    content: "{{ lookup('file', 'may-found.sh', rstrip=false) | regex_replace('(?m)^\\t*# (?!Ansible).*\\n', '') }}"
    dest: /etc/founding/may-found.sh
    mode: "0755"
