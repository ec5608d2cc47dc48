- hosts: all
  become: true
  gather_facts: false
  tasks:
    # These two import different module_utils of one name.
    - first:
      register: left
    - include_role: {name: right}
    - copy: {dest: /etc/limits.test, content: "", force: false, mode: "0644"}
    - community.general.pam_limits: {dest: /etc/limits.test, domain: "*", limit_type: hard, limit_item: core, value: "0"}
      notify: count
    - probe: {action: respawn, note: "it's é"}
      become_user: daemon
      environment: {FLAVOUR: plain}
      register: other
    - probe: {note: "{{ 'hunter' ~ 2 }}"}
      no_log: true
    - probe: {action: "{{ item }}"}
      loop: [crash, import]
      ignore_errors: true
      register: broken
    - probe:
      check_mode: true
      register: unchecked
    - copy:
        dest: /etc/report
        mode: "0644"
        content: |
          {{ left.found }}
          {{ right.found }}
          {{ other.seen | to_json }} {{ other.warnings | to_json }}
          {{ broken.results[0].msg }}
          {{ broken.results[1].msg }}
          {{ unchecked is skipped }} {{ unchecked.msg }}
  handlers:
    - name: count
      shell: echo handled >>/etc/handled
