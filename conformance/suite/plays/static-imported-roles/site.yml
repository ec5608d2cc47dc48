- hosts: all
  gather_facts: false
  roles:
    - {role: listener, n: 1}
    - {role: listener, n: 2}
  tasks:
    - import_role: {name: outer}
    - set_fact: {suffix: late}
    - shell: echo {{ winner }} {{ role_names | join(' ') }} >> {{ root }}/log
      notify: [topic, twice, named early]
  post_tasks:
    - import_role: {name: listener}
      vars: {n: 3}
  handlers:
    - name: twice
      shell: echo before the block >> {{ root }}/log
    - block:
        - name: named {{ suffix | default('early') }}
          shell: echo a name sees no facts >> {{ root }}/log
    - name: twice
      shell: echo after the block >> {{ root }}/log
