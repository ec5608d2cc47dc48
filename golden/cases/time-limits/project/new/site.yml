- hosts: all
  gather_facts: false
  tasks:
    - name: Migrate
      command: app migrate
      timeout: 30
    - name: Fetch
      command: app fetch
      async: 45
    - name: Index
      command: app index
      async: 600
      poll: 0
      register: index
    - name: Await the index
      async_status: {jid: "{{ index.ansible_job_id }}"}
      register: job
      until: job.finished
      notify: Restart
    - service: {name: app, state: started, enabled: true}
  handlers:
    - name: Restart
      service: {name: app, state: restarted}
