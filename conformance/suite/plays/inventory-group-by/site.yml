- hosts: all
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - set_fact: {before: "{{ colour }} {{ group_names | join(',') }}"}
    - group_by: {key: "tier_{{ tier }}", parents: tiers}
      register: tiered
    - name: A host is in a group by way of its children too
      group_by: {key: prod}
      when: inventory_hostname != 'b'
      register: again
    - group_by: key="with space"
      changed_when: false
    - group_by: {key: "{{ item }}"}
      loop: [twice, twice]
      when: "'twice' not in group_names"
      register: looped
    - group_by: {key: chosen}
      when: inventory_hostname == groups.tier_front | sort | last
    - copy:
        dest: "{{ root }}/{{ inventory_hostname }}/seen"
        content: |
          {{ before }} / {{ colour }} {{ size }} {{ group_names | join(',') }}
          {{ tiered.add_group }} {{ tiered.parent_groups | join }} {{ tiered.changed }} {{ again.changed }}
          {{ looped.results | map(attribute='changed') | join(',') }}
          {% for name in groups | sort %}{{ name }}={{ groups[name] | sort | join(',') }} {% endfor %}

          {{ hostvars.b.colour }} {{ hostvars.c.group_names | join(',') }} {{ query('inventory_hostnames', 'tiers:!prod') | join }}

- hosts: tier_front:!chosen
  gather_facts: false
  tasks:
    - copy: {dest: "{{ root }}/{{ inventory_hostname }}/later", content: "{{ colour }} {{ ansible_play_hosts | join }}\n"}
