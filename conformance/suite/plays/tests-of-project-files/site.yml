- hosts: all
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for name in ['site.yml', 'site.yml/', '.', '', '~', 'none', 'none/../site.yml', playbook_dir, playbook_dir ~ '/hosts.ini'] %}
          {{ name is exists }} {{ name is file }} {{ name is directory }} {{ name is link }} {{ name is link_exists }}
          {% endfor %}
          {{ ['none', 'site.yml'] | select('is_file') | join }}
