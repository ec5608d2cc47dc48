- name: From a web page
  hosts: all
