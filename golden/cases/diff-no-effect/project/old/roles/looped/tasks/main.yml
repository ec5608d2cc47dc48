- name: Write texts
  copy: {content: "{{ item.value }}\n", dest: "/etc/{{ item.key }}", mode: "0644"}
  loop: "{{ {'issue.net': 'Private', 'motd': 'Welcome'} | dict2items }}"
