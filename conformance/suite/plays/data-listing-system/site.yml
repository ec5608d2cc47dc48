# Only what is the same on every machine is written.
- hosts: all
  tasks:
    - set_fact: {kept: 1, cacheable: true}
    - getent: {database: group, key: root}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ ansible_lo.ipv4 | to_json }}
          {{ ansible_lo | dict2items | selectattr('key', 'in', ['device', 'type', 'promisc', 'macaddress']) | items2dict }}
          {{ ansible_mounts | map('list') | map('join', ' ') | reject('match', 'mount device fstype options dump passno .*uuid$') | list }}
          {{ ansible_facts | select('in', ['lo', 'kept', 'getent_group', 'ansible_local', 'local', 'mounts', 'devices', 'packages']) | sort }}
          {{ ansible_date_time | list }}
          {{ ansible_memory_mb.values() | map('list') | list }}
          {{ (ansible_env | dict2items | selectattr('key', 'eq', 'HOME') | first).value == ansible_env.HOME }}
          {% for name, fields in getent_group.items() %}{{ name }} {{ fields[1] }}{% endfor %}
