- command: echo {{ wood }}
  register: echoed
  changed_when: false
  when: wood != 'ash'
- set_fact:
    oak_seen: true
  when: "'oak' in echoed.stdout | default('')"
- set_fact:
    trail: "{{ trail | default('>') }}{{ echoed.stdout | default('none') }}/{{ oak_seen | default(false) }};"
