- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - shell: cd {{ root }} && mkdir etc run && echo old >run/conf && ln -s ../run/conf etc/conf
      args: {creates: "{{ root }}/etc"}
    - lineinfile: {path: "{{ root }}/etc/conf", line: new, backup: true}
      register: r
    - when: r is changed
      block:
        - copy: {dest: "{{ root }}/out", content: "{{ r.backup | dirname | basename }}"}
        - command: mv {{ r.backup }} {{ root }}/backup
