- hosts: all
  gather_facts: false
  tasks:
    - name: Ask the tool for its version
      command: tool --version
      register: tool
      changed_when: false
      failed_when: false
    - name: Install it if it is absent or old
      command: install-tool
      when: tool.rc != 0 or tool.stdout.split()[-1] is version('2.0', '<')
    - block:
        - name: List the disks
          command: lsblk -dno NAME
          register: disks
          changed_when: false
          until: disks.stdout_lines | length > 0
        - name: Make a folder for each
          file: {path: "/srv/{{ item }}", state: directory}
          loop: "{{ disks.stdout_lines }}"
      rescue:
        - debug: {msg: "No disks: {{ ansible_failed_result.stderr | default('') }}"}
