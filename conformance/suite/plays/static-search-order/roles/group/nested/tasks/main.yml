- import_tasks: twin.yml
- include_tasks: sub/outer.yml
- shell: echo {{ role_name }} >> {{ root }}/log
  notify: "group/nested : finish"
