- hosts: all
  connection: local
  gather_facts: false
  vars: {topic: again}
  tasks:
    - raw: echo task >> {{ root }}/log
      notify: again
  post_tasks:
    - raw: echo post >> {{ root }}/log
  handlers:
    - name: again
      raw: echo again >> {{ root }}/log
      notify: again
    - raw: echo a topic is not rendered >> {{ root }}/log
      listen: "{{ topic }}"
