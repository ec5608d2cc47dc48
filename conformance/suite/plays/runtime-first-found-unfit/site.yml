# The name could also be that of this playbook, of the file that includes, or of tasks where variables are wanted.
- hosts: all
  gather_facts: false
  roles: [system]
