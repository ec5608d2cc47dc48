- name: Write the banner
  copy: {content: "Private\n", dest: /etc/issue.net, mode: "0644"}
