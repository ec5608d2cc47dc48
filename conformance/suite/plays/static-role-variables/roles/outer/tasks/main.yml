- shell: echo "{{ role_name }} {{ first }} {{ second }} {{ third }} {{ fourth }} {{ base_default }}" {{ log }}
  vars: {third: task, fourth: task}
- include_role: {name: private}
