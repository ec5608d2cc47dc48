- hosts: all
  gather_facts: false
  tasks:
    - {command: sleep 1, register: slept}
    - {shell: exit 3, register: failed, ignore_errors: true}
    - {command: "true", args: {creates: /}, register: spared}
    - {command: /no/such/program, register: unstarted, ignore_errors: true}
    - {copy: {dest: "{{ root }}/f", content: "pear\n"}}
    - {lineinfile: {path: "{{ root }}/f", line: pear}, diff: true, register: same}
    - {lineinfile: {path: "{{ root }}/f", line: fig}, register: plain}
    - {lineinfile: {path: "{{ root }}/f", line: fig, state: absent}, diff: true, check_mode: true, register: rehearsed}
    - {lineinfile: {path: "{{ root }}/none", line: fig, state: absent}, diff: true, register: absent}
    - {lineinfile: {path: "{{ root }}/none", line: fig}, diff: true, register: broken, ignore_errors: true}
    - {blockinfile: {path: "{{ root }}/f", block: plum}, diff: true, register: block}
    - {blockinfile: {path: "{{ root }}/none", state: absent, create: true}, diff: true, register: no_block}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ slept.delta is match('0:00:0[1-9](\.\d{6})?$') }} {{ slept.start < slept.end }}
          {{ failed.end is match('\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{6})?$') }} {{ spared.start is none }} {{ unstarted.delta is defined }}
          {% for r in [same, plain, rehearsed, block] %}
          {{ r.diff[0].before_header }}: [{{ r.diff[0].before }}] [{{ r.diff[0].after }}] {{ r.diff[1].after_header }}
          {% endfor %}
          {{ absent.diff is defined }} {{ broken.diff is defined }} {{ no_block.diff is defined }}
