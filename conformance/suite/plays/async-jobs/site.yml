- hosts: all
  connection: local
  gather_facts: false
  vars:
    ansible_async_dir: "{{ root }}/../jobs"
  tasks:
    - command: mkfifo {{ root }}/../gate
    - name: A job that waits for a later task
      shell: read line <../gate; echo "$line $WORD"; echo err >/dev/stderr; cat
      args: {chdir: "{{ root }}", stdin: given}
      environment: {WORD: set}
      async: 60
      poll: 0
      register: job
      notify: started
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: running
    - shell: echo go >{{ root }}/../gate
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: done
      until: done.finished
      retries: 300
      delay: 0.1
      notify: ended
    - async_status: {jid: "{{ job.ansible_job_id }}", mode: cleanup}
      register: cleaned
    - async_status: {jid: "{{ job.ansible_job_id }}"}
      register: gone
      ignore_errors: true

    - name: Jobs that fail, are left out, and cannot start
      command: "{{ item.cmd }}"
      args: {creates: "{{ item.creates | default(omit) }}"}
      loop: [{cmd: "sh -c 'echo out; exit 3'"}, {cmd: "false", creates: /}, {cmd: /no/such/program}]
      async: 60
      poll: 0
      register: jobs
    - async_status: {jid: "{{ item.ansible_job_id }}"}
      loop: "{{ jobs.results }}"
      register: each
      until: each is finished
      retries: 300
      delay: 0.1
      ignore_errors: true

    - command: touch {{ root }}/checked
      check_mode: true
      async: 60
      poll: 0
      register: pretended
    - async_status: {jid: "{{ pretended.ansible_job_id }}"}
      register: checked
      until: checked.finished == 1
      retries: 300
      delay: 0.1

    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for r in [job, running, done, cleaned, gone, pretended, checked] + jobs.results + each.results %}
          started={{ r.started }} finished={{ r.finished }} changed={{ r.changed }} failed={{ r.failed }} skipped={{ r is skipped }}
            rc={{ r.rc | default('-') }} {{ r.stdout_lines | default('-') }} {{ r.stderr | default('-') }} [{{ r.msg | default('-') }}] {{ r.delta is defined }}
          {% endfor %}
          {{ done.ansible_job_id == job.ansible_job_id }} {{ done.end >= done.start }}
  handlers:
    - name: started
      copy: {dest: "{{ root }}/started", content: ""}
    - name: ended
      copy: {dest: "{{ root }}/ended", content: ""}
