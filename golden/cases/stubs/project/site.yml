- hosts: all
  gather_facts: false
  tasks:
    - name: A small file
      copy: {dest: /etc/small.txt, content: hello}
