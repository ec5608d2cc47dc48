- hosts: web1
  gather_facts: false
  tasks:
    - fetch: {src: /etc/a.j2, dest: got/, flat: true}
    - template: {src: got/a.j2, dest: /etc/a}
    - copy: {src: got/, dest: /etc/got/, local_follow: false}
    - fetch: {src: ../../x, dest: got}
    - {command: choose, register: chosen}
    - {set_fact: {x: 1}, delegate_to: "{{ chosen.stdout }}", delegate_facts: true}
    - {command: x, delegate_to: "{{ '' }}"}
    - {reboot: , delegate_to: lb}
    - {command: x, async: 60, poll: 0, delegate_to: lb}
    - debug: {msg: "{{ 'got/*' | fileglob }}"}
