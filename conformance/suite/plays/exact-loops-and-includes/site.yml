- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - {raw: "echo {{ item }}", loop: "{{ range(10) | list }}", changed_when: false, register: many}
    - set_fact: {seen: "{{ seen | default('') ~ item.stdout | trim }}"}
      with_items: "{{ many.results }}"
    - ignore_errors: true
      block:
        - raw: echo {{ item }}
          loop: [1, 2]
          when: item == 1
          loop_control: {label: "{{ labelled.stdout }}"}
          register: labelled
        - {include_tasks: make.yml, when: nowhere_set, register: early}
        - {include_tasks: make.yml, when: "many.results[0].stdout_lines[4] == 'x'", register: late}
        - {file: {src: "{{ root }}/gone", dest: "{{ root }}/hard", state: hard}, register: hard}
        - {file: {src: gone, dest: "{{ root }}/soft", state: link}, register: soft}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ seen }}
          {{ labelled.results[0] is failed }} {{ labelled.results[1] is failed }}
          {{ early is failed }} {{ late is failed }}
          {{ hard.dest | basename }} {{ soft.path | basename }} {{ soft.dest is defined }}
