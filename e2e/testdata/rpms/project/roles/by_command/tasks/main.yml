- name: Command
  command: {cmd: dnf -y --enablerepo crb install t-declared, creates: /opt/t/t-declared}
  environment: {PATH: /usr/bin}
