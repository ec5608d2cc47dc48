- hosts: all
  connection: local
  gather_facts: false
  tasks:
    # The first result also tells which Python Ansible has found.
    - {command: "true", changed_when: false}
    - {command: echo pear 11.8.3-Fruit, register: plain, changed_when: false}
    - {command: "false", register: overruled, failed_when: overruled.rc == 5, changed_when: false}
    - {command: "false", register: ignored, ignore_errors: true, changed_when: false}
    - {command: "true", register: condemned, failed_when: condemned.rc == 0, ignore_errors: true, changed_when: false}
    - {command: "true creates=/", register: needless}
    - {command: "true", register: foreseen, check_mode: true}
    - {command: "true", register: skipped, when: plain.rc == 1}
    - {shell: "echo \"it's\"; echo b >&2", register: tried, until: tried.rc == 0, failed_when: false, changed_when: false}
    - {command: "true", register: in_vain, until: in_vain.rc == 1, retries: 1, delay: 0, ignore_errors: true, changed_when: false}
    - {command: no-such-program, register: unstarted, failed_when: false}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ plain | regex_search('\d+\.\d+\.\d+-Fruit') }} {{ 'pear' in (plain | string) }} {{ plain | length }}
          {{ plain | to_json | regex_replace(times, '') }}
          {% for result in [plain, overruled, ignored, condemned, needless, foreseen, tried, in_vain] %}
          {{ result | regex_replace(times, '') }}
          {% endfor %}
          {{ skipped }}
          {{ unstarted.keys() | join(' ') }}
      vars:
        times: '[\d -]+:\d\d:[\d.]+'
