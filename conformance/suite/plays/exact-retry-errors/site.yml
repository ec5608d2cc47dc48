- hosts: all
  gather_facts: false
  tasks:
    - {raw: echo, register: node}
    - ignore_errors: true
      block:
        - {raw: echo, until: r1.attempts > 1 and missing, retries: 3, delay: 0, register: r1}
        - {raw: "echo tried >>{{ root }}/log", changed_when: missing, until: node.rc == 1, retries: 1, delay: 0, register: r2}
        - {assert: {that: [node.rc == 0, node.missing]}, retries: 1, delay: 0, register: r3}
        - {raw: "echo {{ missing if node.rc == 0 else 1 }}", register: r4}
    - set_fact: {fact: kept}
      loop: [a, b]
      failed_when: node.rc == 1
      until: item == 'b'
      retries: 1
      delay: 0
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for r in [r1, r2, r3, r4] %}
          {{ r is failed }} {{ r is changed }} {{ r.rc | default('no rc') }} {{ r.attempts | default('no attempts') }}
          {% endfor %}
          {{ fact | default('lost') }}
