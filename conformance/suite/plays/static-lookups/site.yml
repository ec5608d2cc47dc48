- hosts: all
  connection: local
  gather_facts: false
  vars:
    teams:
      - {name: red, staff: {members: [ana, bo]}}
      - {name: blue, staff: {}}
    by_name: {red: {members: [ana]}}
    team_size: 2
    flavour: b
  module_defaults:
    copy: {mode: "0600"}
  tasks:
    - include_vars: {dir: vars/settings, name: everything, ignore_files: [skip.yml]}
    - include_vars: "{{ item }}"
      with_first_found:
        - files: ["{{ nothing }}.yml", missing.yml, "{{ flavour }}.yml"]
          paths: [nowhere, settings/deep]
    - set_fact: {unreached: true}
      with_first_found:
        - {files: [missing], skip: true}
    - copy:
        dest: "{{ root }}/report"
        content: |
          {{ everything }} {{ shared }} {{ unreached is defined }}
          {{ query('items', [1, [2]], 3) }} {{ query('list', [1], 2) }}
          {{ query('indexed_items', ['a', 'b']) | map('list') | list }}
          {{ query('nested', ['a', 'b'], [1, [2, 3]]) }}
          {{ query('together', ['a', 'b'], [1]) }}
          {{ query('subelements', teams, 'staff.members', {'skip_missing': true}) | map('list') | list }}
          {{ query('subelements', by_name, 'members') | map('list') | list }}
          {{ query('sequence', 'start=2 end=9 stride=3 format=n%02d') }} {{ query('sequence', '3') }} {{ query('sequence', '4-8/2:x%x') }}
          {{ query('sequence', 'count=0') }} {{ query('sequence', start=3, count=2) }} {{ query('sequence', 'start=3 end=1 stride=-1') }}
          {{ query('varnames', '^team') | sort }} {{ lookup('vars', 'absent', default='none') }} {{ query('inventory_hostnames', 'all') }}
          {{ lookup('env', 'ROLEC_NEVER_SET') | length }} {{ lookup('env', 'ROLEC_NEVER_SET', default='fallback') }}
          {{ query('fileglob', 'vars/settings/*.yml') | map('basename') | sort }}
          {{ lookup('first_found', ['missing', 'vars/settings/a.yml']) | basename }} {{ lookup('first_found', 'missing', errors='ignore') is none }}
          {{ lookup('file', 'vars/settings/skip.yml', rstrip=false) | length }}
          {{ lookup('template', 'greeting.j2', template_vars={'who': 'you'}) }}
