- hosts: all
  gather_facts: false
  tasks:
    - command: echo 1.0
      register: out
    - ufw: {rule: allow, port: "80"}
      when:
        - out.stdout is version('2.0', '<')
        - false
    - ufw: {rule: allow, port: "81"}
      when: out.stdout_lines[3] == 'on' and false
      register: skipped
    - ufw: {rule: allow, port: "82"}
      when:
        - out.stdout | password_hash == 'x'
        - false
