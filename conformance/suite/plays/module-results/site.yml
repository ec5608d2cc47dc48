- hosts: all
  gather_facts: false
  tasks:
    - say: {json: '"stdout": "a\nb\n", "invocation": {}, "_ansible_x": 1, "deep": {"list": [1, null]}, "changed": true'}
      register: plain
      notify: note
    - say: {json: '"rc": 2'}
      register: by_status
      ignore_errors: true
    - say: {json: '"failed": true, "msg": "no", "where": 3'}
      register: overruled
      failed_when: overruled.where != 3
      changed_when: overruled.msg == 'no'
    - say: {json: '"k": 1'}
      register: judged
      failed_when: judged.k == 1
      ignore_errors: true
    - say: {json: '"k": 1'}
      register: retried
      until: retried.k == 2
      retries: 2
      delay: 0
      ignore_errors: true
    - say: {json: '"skipped": true, "msg": "not here"'}
      register: skips
      failed_when: true
    - say: {json: ''}
      register: never
      when: plain.deep.list[0] == 2
    - say: {json: '"n": {{ item }}, "changed": {{ (item == 2) | to_json }}, "failed": {{ (item == 3) | to_json }}, "msg": "m"'}
      loop: [1, 2, 3]
      register: known
      ignore_errors: true
    - say: {json: '"big": "{{ item | upper }}", "changed": {{ (item == "b") | to_json }}'}
      loop: "{{ plain.stdout_lines }}"
      register: late
    - say: {json: '"k": 5'}
      register: quiet
      no_log: true
      timeout: 60
    - block:
        - say: {json: '"failed": true, "msg": "broken", "code": 7'}
      rescue:
        - set_fact: {rescued: "{{ ansible_failed_result.msg }} {{ ansible_failed_result.code }}"}
    - set_fact:
        copied: "{{ plain }}"
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ plain | dict2items | map(attribute='key') | reject('eq', 'warnings') | sort | join(' ') }}
          {{ plain.stdout_lines }} {{ plain.deep }} {{ plain is changed }} {{ plain is failed }} {{ plain is skipped }} {{ plain.absent | default('none') }}
          {{ 'deep' in plain }} {{ 'skipped' in plain }} {{ plain.get('rc', 9) }} {{ copied.deep.list | length }} {{ plain.msg is defined }}
          {{ by_status | to_json(sort_keys=true) }}
          {{ overruled.failed }} {{ overruled.changed }} {{ overruled.failed_when_result }} {{ overruled.exception is defined }}
          {{ judged.failed }} {{ judged.msg }} {{ judged.exception }}
          {{ retried.failed }} {{ retried.attempts }}
          {{ skips | to_json(sort_keys=true) }} {{ skips is skipped }}
          {{ never is skipped }} {{ never.k | default('none') }}
          {{ known.results | map(attribute='n') | list }} {{ known.results | select('changed') | map(attribute='item') | list }} {{ known.failed }} {{ known.msg }}
          {{ known.results | selectattr('failed') | map(attribute='n') | list }} {{ known.results | selectattr('skipped', 'defined') | list | length }}
          {{ late.results | map(attribute='big') | join }} {{ late.results | selectattr('changed') | map(attribute='item') | list }} {{ late.changed }}
          {{ quiet.k }} {{ rescued }}
    - say: {json: '"changed": true'}
      loop: "{{ late.results }}"
      when: item is changed and item['big'] == 'B'
  handlers:
    - name: note
      copy: {dest: "{{ root }}/handled", content: "{{ plain.deep.list[0] }}"}
