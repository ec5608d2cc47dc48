- hosts: all
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for pattern in ['rules/*.yml', './rules//*.yml', '*/*/*', 'rules/**/*.yml', 'rules/.*', 'rules/.*/*', '*.yml', 'rules/[x', 'rules/[!a].yml',
                             'rules/[^a].yml', 'rules/?.yml', 'rules/a.yml', 'rules/a.yml/', 'rules/*/', 'rules/*/../a.yml', 'rules/*//d.yml', 'none/*', '~/*', ''] %}
          {{ pattern }}: {{ pattern | fileglob | sort | join(' ') }}
          {% endfor %}
          {{ (playbook_dir ~ '/rules/a*') | fileglob | map('relpath', playbook_dir) | join }}
          {{ ['', 'rules/../none', 'rules//deep/'] | map('realpath') | map('relpath', playbook_dir) | join(' ') }}
    - copy: {src: "{{ item }}", dest: "{{ root }}/"}
      loop: "{{ ['rules/*.yml', 'rules/*.json'] | map('ansible.builtin.fileglob') | flatten | map('ansible.builtin.realpath') }}"
