- hosts: all
  gather_facts: false
  tasks:
    - name: A small file
      copy: {dest: /etc/small.txt, content: hello}
    - name: A large one
      copy:
        dest: /etc/large.txt
        content: "{% for i in range(600) %}{{ i | string | hash('sha256') }}{% endfor %}"
