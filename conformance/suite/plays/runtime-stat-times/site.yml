- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - shell: touch -d @1600000000 old; touch -d @1700000000.012345678 new
      args: {chdir: "{{ root }}", creates: new}
    - {stat: {path: "{{ root }}/old"}, register: old}
    - {stat: {path: "{{ root }}/new"}, register: new}
    - {find: {paths: "{{ root }}", patterns: "old,new"}, register: found}
    - {stat: {path: "{{ root }}/old/below"}, register: ignored, ignore_errors: true}
    - {stat: {path: "{{ root }}/old/below"}, register: forgiven, failed_when: false}
    - {stat: {path: "{{ root }}/never"}, register: awaited, until: awaited.stat.exists, retries: 1, delay: 0, ignore_errors: true}
    - shell: echo one >/dev/stderr; echo two >/dev/stderr; echo 1; echo 2 | tee /dev/stdout
      register: reopened
      changed_when: false
    - copy:
        dest: "{{ root }}/outcomes"
        mode: "0644"
        setype: etc_t
        content: |
          {{ old.stat.mtime }} {{ new.stat.mtime }} {{ new.stat.mtime | int }} {{ old.stat.mtime < new.stat.mtime }}
          {{ new.stat.ctime > new.stat.mtime }} {{ 1700000100 - new.stat.mtime > 60 }}
          {{ found.files | selectattr('mtime', 'lt', 1650000000) | map(attribute='path') | map('basename') | join(' ') }}
          {{ ignored.stat is defined }} {{ forgiven.stat is defined }} {{ awaited.stat.exists }}
          {{ reopened.stdout_lines | join(' ') }} {{ reopened.stderr_lines | join(' ') }}
