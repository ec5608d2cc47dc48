- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - ignore_errors: true
      block:
        - {copy: {dest: "{{ root }}/f", content: "x\n", force: false}, register: kept}
        - {copy: {dest: "{{ root }}/g", content: "x\n"}, register: sent}
        - {copy: {dest: "{{ root }}/no/f", content: "x\n"}, register: lost}
        - {template: {src: nowhere.j2, dest: "{{ root }}/t"}, failed_when: false, register: unread}
        - {file: {path: "{{ root }}/f", state: directory}, register: clash}
        - {lineinfile: {path: "{{ root }}/f", line: y, validate: "false %s"}, register: invalid}
        - {raw: "true", check_mode: true, register: raw}
        - {debug: {}, changed_when: true, until: nowhere_set, register: unjudged}
        - {file: {path: "{{ root }}/d", state: directory}, changed_when: nowhere_set, register: made}
    - block:
        - {debug: {}, until: false, retries: 1, delay: 0, failed_when: false, register: quiet}
        - {include_tasks: nowhere.yml, when: nowhere_set}
      rescue:
        - copy:
            dest: "{{ root }}/out"
            content: |
              copy {{ 'mode' in kept }} {{ 'path' in sent }} {{ 'md5sum' in sent }} {{ 'dest' in lost }} {{ unread is failed }}
              file {{ clash.state }} {{ clash.mode }} {{ made.state }} {{ made is failed }}
              {{ invalid.msg }} {{ 'backup' in invalid }}
              raw {{ raw.rc is defined }} {{ raw.failed }}
              until {{ unjudged is changed }} {{ quiet.failed }} {{ quiet.failed_when_result }} {{ quiet.attempts }}
              {{ ansible_failed_task.action }}
