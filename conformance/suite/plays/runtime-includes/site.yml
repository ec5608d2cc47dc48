- hosts: all
  gather_facts: false
  vars:
    settings: {a: 1, b: 2}
  tasks:
    - stat: {path: "{{ root }}/marker"}
      register: m
    - include_tasks: "{{ 'again' if m.stat.exists else 'first' }}.yml"
    - include_role: {name: r}
      when: not m.stat.exists
    - import_role: {name: q}
      when: m.stat.exists
    - shell: echo "{{ mode }} {{ from_r | default('-') }} {{ from_q | default('-') }} {{ q_default }}" >> {{ root }}/log
    - shell: printf 'a\nb\nc\n'
      register: lines
      changed_when: false
    - include_tasks: each.yml
      loop: "{{ lines.stdout_lines }}"
      loop_control: {loop_var: line, index_var: n}
      when: line != 'b'
    - shell: echo "{{ seen | join(',') }}" >> {{ root }}/log
    - set_fact:
        merged: "{{ settings | combine({'mode': mode, 'n': lines.stdout_lines | length}) }}"
    - copy: {content: "{{ merged | to_nice_json }}\n", dest: "{{ root }}/json"}
    - copy: {content: "{{ merged }}", dest: "{{ root }}/plain"}
    - template: {src: t.j2, dest: "{{ root }}/t", mode: "{{ '0600' if m.stat.exists else '0640' }}"}
    - import_tasks: imp.yml
      when: flag is not defined
    - file: {path: "{{ root }}/marker", state: touch, modification_time: preserve, access_time: preserve}
