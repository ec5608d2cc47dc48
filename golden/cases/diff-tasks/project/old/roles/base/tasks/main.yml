- name: Greet
  copy: {content: "Welcome", dest: /etc/motd, mode: "0644"}

- name: Write the banner
  copy: {content: "Private\n", dest: /etc/issue.net, mode: "0644"}
