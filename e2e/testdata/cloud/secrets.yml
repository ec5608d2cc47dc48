- import_playbook: site.yml

- hosts: all
  gather_facts: false
  vars:
    password: "{{ lookup('file', 'secrets/password') }}"
  tasks:
    - name: Install a key that is not text
      copy: {src: secrets/binary, dest: /etc/app.key, mode: "0600"}
      notify: Count the restart

    - name: Use the password in a line and its pattern
      lineinfile:
        path: /etc/app.conf
        create: true
        mode: "0600"
        regexp: "^password={{ password | regex_escape }}$"
        line: password={{ password }}

    - name: Wait for the test
      command: test ! -e /etc/hold
      changed_when: false
  handlers:
    - name: Count the restart
      shell: echo {{ password | hash('sha256') }} >>/etc/app.restarts
