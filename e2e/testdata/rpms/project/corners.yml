- hosts: all
  become: true
  gather_facts: false
  tasks:
    - {name: Older, dnf: {name: t-tool-2, allow_downgrade: true}}
    - {name: Erasing, dnf: {name: t-web, allowerasing: true}, tags: [never, erasing]}
    - {name: Optional, dnf: {name: t-plugin}, ignore_errors: true, tags: optional}
    - {name: Native, dnf: {name: t-native}, tags: [never, native]}
