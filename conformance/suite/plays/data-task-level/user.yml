- set_fact: {seen: "{{ seen | default([]) + [user.name] }}"}
- set_fact: {total: "{{ total | default(0) + item }}"}
  loop: "{{ user['keys'] | list }}"
- set_fact: {done: "{{ user.name }}"}
