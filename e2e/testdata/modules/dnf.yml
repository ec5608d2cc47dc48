# Debian's builds of dnf and rpm stand in for those of an RPM system.
- hosts: all
  gather_facts: false
  ignore_errors: true
  module_defaults:
    dnf: {use_backend: dnf4, releasever: "9"}
  tasks:
    - name: Write a file by hand
      copy: {dest: /etc/yum.repos.d/, src: lab.repo}
    - name: Add a repository
      yum_repository: &repository
        {name: lab, description: The lab, baseurl: ["{{ repo }}/rpm", "{{ repo }}/rpm/"], gpgcheck: true, exclude: [a, b], priority: 3}
    - {name: The repository again, yum_repository: *repository}
    - {name: A passing repository, yum_repository: {name: other, description: Other, mirrorlist: x}}
    - {name: Its removal, yum_repository: {name: other, state: absent}}
    - {name: An untrusted package, dnf: {name: lab-quiet}}
    - {name: A wrong fingerprint, rpm_key: {key: "{{ repo }}/lab.asc", fingerprint: 0000 1111 2222 3333 4444 5555 6666 7777 8888 9999}}
    - {name: A key, rpm_key: {key: "{{ repo }}/lab.asc"}}
    - {name: The key again, rpm_key: {key: "{{ repo }}/lab.asc"}}
    - {name: A passing key, rpm_key: {key: "{{ repo }}/spare.asc"}}
    - {name: Its withdrawal, rpm_key: {key: "{{ repo }}/spare.asc", state: absent}}
    - {name: A refresh, dnf: {update_cache: true}}
    - {name: A rehearsal, dnf: {name: lab-quiet}, check_mode: true}
    - {name: Packages, dnf: {name: [lab-app, lab-pinned-1.0, lab-fresh-1.0, lab-held-1.0, lab-old, lab-plugin-*], install_weak_deps: false}}
    - {name: The packages again, dnf: {name: [lab-virtual, lab-pinned, lab-fresh-1.0, lab-plugin-*, lab-old >= 1.5]}}
    - {name: A file, dnf: {name: "{{ repo }}/rpm/noarch/lab-quiet-1.0-1.noarch.rpm"}}
    - {name: The file again, dnf: {name: "{{ repo }}/rpm/noarch/lab-quiet-1.0-1.noarch.rpm"}}
    - {name: An unknown package, dnf: {name: lab-unheard-of}}
    - {name: An older version, dnf: {name: lab-old-1.0}}
    - {name: A downgrade, dnf: {name: lab-old-1.0, allow_downgrade: true}}
    - {name: The latest, dnf: {name: [lab-fresh, lab-extra], state: latest, update_only: true}}
    - {name: The latest again, dnf: {name: lab-fresh, state: latest}}
    - {name: An upgrade of all, dnf: {name: "*", state: latest, exclude: lab-held}}
    - {name: A group, dnf: {name: "@Lab Set"}}
    - {name: The group again, dnf: {name: "@lab-set"}}
    - {name: A removal, dnf: {name: [lab-app, lab-plugin-*, lab-unheard-of], state: absent}}
    - {name: What is left unneeded, dnf: {autoremove: true}}
