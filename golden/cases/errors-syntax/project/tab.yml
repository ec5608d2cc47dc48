- hosts: all
  tasks:
	- command: ls
