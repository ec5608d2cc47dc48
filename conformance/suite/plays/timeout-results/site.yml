- hosts: all
  connection: local
  gather_facts: false
  timeout: 60
  tasks:
    - name: A limit that is not reached changes nothing
      shell: printf 'a\n"b'"'"'\n'; echo e >&2; exit 3
      register: quick
      failed_when: quick.rc != 3
      notify: note
    - command: "true"
      timeout: 0
    - include_tasks: inner.yml
      timeout: 1
    - name: Neither failed_when nor until sees a timeout, and the next item runs
      shell: echo {{ item }} >>{{ root }}/attempts; exec sleep {{ item }}
      loop: [5, 0]
      timeout: "{{ 1 if item else omit }}"
      register: items
      changed_when: true
      failed_when: false
      until: items.rc == 0
      delay: 0
      ignore_errors: true
    - timeout: 1
      block:
        - wait_for: {path: "{{ root }}/never", timeout: 5}
      rescue:
        - set_fact: {rescued: "{{ ansible_failed_result.msg }} {{ ansible_failed_result.timedout.period }}"}
    - command: "true"
      timeout: -1
      register: negative
      ignore_errors: true
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ quick.stdout }} {{ quick.stderr }} {{ quick.rc }} {{ quick is changed }} {{ quick is timedout }}
          {% for r in items.results %}
          {{ r is failed }} {{ r is changed }} {{ r is timedout }} {{ r.msg }} {{ r.rc | default('-') }} {{ r.attempts | default('-') }}
          {% endfor %}
          {{ rescued }} {{ negative is failed }} {{ inner.stat.isdir }}
  handlers:
    - name: note
      copy: {dest: "{{ root }}/noted", content: ""}
