- hosts: all
  connection: local
  gather_facts: false
  environment:
    SHADE: dark blue
  tasks:
    - command: no-such-program --version
      register: missing
      ignore_errors: true
    - command: /etc/passwd
      register: plain
      failed_when: false
    - shell: echo "'a b' \$SHADE"; exit 127
      register: own
      ignore_errors: true
    - command: |
        echo one \
          "two  $SHADE" # three
        k=v
      register: made
    - shell:
        cmd: cat
        stdin: "{{ own.stdout }}"
        stdin_add_newline: false
        strip_empty_ends: false
      register: piped
    - raw: echo "[$SHADE]" k=v executable=/bin/sh
      register: raw
    - script: args.sh 'a b' {{ own.rc }} chdir={{ root }}
      register: scripted
    - script: args.sh creates={{ root }}
      register: present
    - command: printf %s, {{ own.stdout }}
      register: late
    - pause:
        seconds: 0
      register: paused
      when: scripted.rc != 0
    - template:
        src: results.j2
        dest: "{{ root }}/results"
        mode: "0644"
