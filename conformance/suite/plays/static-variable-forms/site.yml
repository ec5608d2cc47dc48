- hosts: all
  gather_facts: false
  vars:
    name_of: colour
    keyed: {"{{ name_of }}": 1}
    num: "{{ 1 + 1 }}"
    numtext: "2"
    listtext: "[1, 2]"
    listish: "[{{ num }}, 3]"
    ref: "{{ nested.a }}"
    nested: {a: "{{ num }}", b: [yes, no, ~, 1.50, 0o17, 017, 1e3, 1_000, 12:30]}
    raw: !unsafe "{{ raw }}"
    multi: |
      {% for i in [1, 2] %}
      x{{ i }}
      {% endfor %}
  environment: {A: play, B: "{{ num }}"}
  tasks:
    - set_fact: a=yes b=1 c="two words" d={{ num }} e="{{ nested.b }}" f=false
    - set_fact:
        g: "yes"
        h: "{{ 'true' }}"
        "{{ name_of }}_x": 5
        cacheable: true
    - copy:
        dest: "{{ root }}/a"
        content: |
          {{ [a, b, c, d, e, f, g, h, colour_x, cacheable | default('-')] }}
          {{ keyed }} {{ num | type_debug }} {{ numtext | type_debug }} {{ listtext | type_debug }} {{ listish | type_debug }} {{ ref }} {{ nested }}
          {{ raw }} {{ multi }}
          {{ hostvars[inventory_hostname].a }} {{ hostvars[inventory_hostname].num | default('-') }} {{ vars['num'] }} {{ lookup('vars', 'ref') }}
          {{ ansible_play_hosts }} {{ groups }} {{ group_names }} {{ inventory_file | basename }} {{ ansible_check_mode }}
    - shell: echo "$A $B $C" >> {{ root }}/log
      environment: {A: task, C: true}
    - command: sh -c 'echo {{ item.key }}={{ item.value }} >> {{ root }}/log'
      with_dict: {b: 1, a: [2]}
    - shell: echo "{{ item }}" >> {{ root }}/log
      with_items: "{{ name_of }}"
    - shell: echo "{{ item }}" >> {{ root }}/log
      with_items: [[1, 2], "{{ [3, [4]] }}"]
    - shell: echo "{{ item }}" >> {{ root }}/log
      with_items: "{{ {'k': 1, 'l': 2} }}"
    - shell: echo "{{ item }} {{ ansible_loop.revindex }}" >> {{ root }}/log
      loop: "{{ range(2) | list }}"
      loop_control: {extended: true}
    - name: "{{ undefined_in_name }}"
      shell: echo "{{ own }}" >> {{ root }}/log
      vars: {own: "{{ item }}!"}
      loop: [q]
    - debug: {var: nested.a}
      register: dv
    - debug: {msg: "{{ nested.b }}"}
      register: dm
    - shell: echo "{{ dv['nested.a'] }} {{ dm.msg[0] }}" >> {{ root }}/log
    - set_fact: {z: "{{ item }}"}
      loop: [1, 2]
      register: sf
    - shell: echo "{{ sf.results | map(attribute='ansible_facts.z') | list }} {{ z }}" >> {{ root }}/log
