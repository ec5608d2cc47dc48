- hosts: workers:!worker1
  gather_facts: false
- hosts: worker2
  gather_facts: false
