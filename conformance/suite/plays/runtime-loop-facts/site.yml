- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - shell: printf 'ash\nred oak\nelm\n'
      register: woods
      changed_when: false
    - set_fact:
        kept: "{{ kept | default([]) + [item | upper] }}"
        letters: "{{ letters | default(0) + item | length }}"
        last: "{{ position }}:{{ item }}"
      loop: "{{ woods.stdout_lines }}"
      loop_control: {index_var: position}
      when: item != 'elm'
    - shell: echo {{ item | quote }}; echo second; test {{ item | quote }} != elm
      with_items: ["{{ woods.stdout_lines }}", fir]
      register: each
      ignore_errors: true
      when: item != 'ash'
    - shell: echo "{{ item.item }} {{ item is skipped }} {{ item.rc | default('-') }} {{ item.stdout_lines | default([]) | join('+') }}" >> {{ root }}/log
      loop: "{{ each.results }}"
    - include_tasks: visit.yml
      loop: "{{ woods.stdout_lines }}"
      loop_control: {loop_var: wood}
    - command: "true"
      loop: "{{ woods.stderr_lines }}"
      register: nothing
    - copy:
        content: |
          {{ kept | join(',') }} {{ letters }} {{ last }} {{ trail }} {{ oak_seen }}
          {{ each is failed }} {{ each is changed }} {{ each.results | selectattr('changed') | list | length }}
          {{ nothing is skipped }} {{ nothing.results | length }}
        dest: "{{ root }}/report"
