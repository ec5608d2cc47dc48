---
- hosts: node
  gather_facts: false
  tasks:
    - name: Make a token
      ansible.builtin.shell: timeout 10 sh -c "cat /dev/urandom | tr -dc a-z0-9 | fold -w 24 | head -n 1" >/srv/token; echo rc=$? >/srv/rc

    - name: Describe the process
      ansible.builtin.shell: |
        exec >/srv/process
        grep -E '^(SigIgn|SigBlk|Umask|NoNewPrivs)' /proc/self/status
        echo "files $(ulimit -n) in $PWD"
        env | grep -Ev '^(PATH|LANG|LANGUAGE|MAIL|SHELL|TERM|OLDPWD|SHLVL|_|XDG_.*|DBUS_.*)=' | sort
