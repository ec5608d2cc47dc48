- hosts: old
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - add_host:
        name: n1:2222
        groups: new, more
        size: large
        shape: square
        text: "{{ '{{ no template }}' }}"
        nested: {list: [1, "{{ inventory_hostname }}"]}
        nothing: "{{ omit }}"
      register: added
    - add_host: name={{ item }} group=new
      loop: [n2, n3, n2]
      register: looped
    - name: Only the first host is asked
      add_host: {name: never}
      when: inventory_hostname == 'b'
    - name: No change
      add_host: {name: n1, groups: [new], size: large}
    - name: A host that exists gains a variable
      add_host: {name: b, size: tiny}
    - name: And a group that it was in by way of another
      add_host: {name: b, groups: outer}
    - add_host: {hostname: alone}
    - copy:
        dest: "{{ root }}/{{ inventory_hostname }}/seen"
        content: |
          {{ added.add_host | default({}) | to_json(sort_keys=true) }}
          {{ looped.results | default([]) | map(attribute='changed') | join(',') }} {{ size | default('none') }}
          {{ groups | to_json }}
          {{ hostvars | list | join(',') }} {{ hostvars.n2.colour }} {{ ansible_play_hosts | join(',') }}

- hosts: new:ungrouped
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - set_fact: {mine: "from {{ inventory_hostname }}"}
    - add_host: {name: last, origin: "{{ hostvars.n3.mine }}"}
    - copy:
        dest: "{{ root }}/{{ inventory_hostname }}/seen"
        content: |
          {% for name in 'colour size shape text nested nothing group ansible_ssh_port inventory_dir group_names'.split() %}
          {{ name }}: {{ lookup('vars', name, default='unset') | to_json }}
          {% endfor %}

- hosts: last
  gather_facts: false
  tasks:
    - copy: {dest: "{{ root }}/last/", src: hosts.ini}
    - copy: {dest: "{{ root }}/last/origin", content: "{{ origin }}\n"}
