- block:
    - {fail: {msg: "no"}, when: me.stdout == 'two'}
  rescue:
    - lineinfile: {path: "{{ log }}", line: inner rescue}
