- block:
    - {command: "test {{ me.stdout }}{{ item }} != threey", changed_when: false}
    - lineinfile: {path: "{{ log }}", line: "done {{ item }}"}
  rescue:
    - lineinfile: {path: "{{ log }}", line: "rescued {{ item }}"}
