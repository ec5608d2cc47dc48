- hosts: all
  tasks:
    - copy: {content: "#!/bin/sh\n", dest: /usr/local/bin/tool, mode: "0755"}
    - package: {name: git}
    - debug: {msg: "{{ ansible_distribution }}"}
    - copy: {content: "[Service\nExecStart=/bin/true\n", dest: /etc/systemd/system/a.service}
