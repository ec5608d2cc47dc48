- hosts: all
  gather_facts: false
  tasks:
    - app_facts:
      async: 60
      poll: 0
    - app_facts: {nested: [{forks: "{{ ansible_forks }}"}]}
    - app_facts:
    - debug: {msg: "{{ hostvars.b.ansible_facts.release }}"}
      when: inventory_hostname == 'a'
