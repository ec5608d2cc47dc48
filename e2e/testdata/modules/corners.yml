# Follows second.yml, once: tasks that fail, or that undo one another.
- hosts: all
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: A refresh, apt: {update_cache: true}}
    - {name: An unknown package, apt: {name: lab-l.b}}
    - {name: An unknown version, apt: {name: lab-old=3.0}}
    - {name: An older version, apt: {name: lab-old=1.0}}
    - {name: A downgrade, apt: {name: lab-old=1.0, allow_downgrade: true}}
    - {name: An older file, apt: {deb: "{{ repo }}/pool/lab-fresh_1.0.deb"}}
    - {name: A held package, apt: {name: lab-held, state: latest}}
    - {name: Only an upgrade, apt: {name: lab-extra, state: latest, only_upgrade: true}}
    - {name: A virtual package, apt: {name: lab-virtual}}
    - {name: The virtual package again, apt: {name: lab-virtual}}
    - {name: A dependency by name, apt: {name: lab-more}}
    - {name: Another version to remove, apt: {name: lab-app=9, state: absent}}
    - {name: A plain removal, apt: {name: lab-app, state: absent}}
    - {name: A fresh index, apt: {update_cache: true, cache_valid_time: 3600, autoremove: true}}
    - {name: What is left unneeded, apt: {autoremove: true}}
    - {name: What a removal has left, apt: {name: lab-plugin-a, state: absent, purge: true}}
    - {name: The latest of all, apt: {name: "*", state: latest}}
    - {name: Obsolete downloads, apt: {autoclean: true}}
    - {name: All downloads, apt: {clean: true}}
    - {name: A source that is not there, apt_repository: {repo: "deb {{ repo }} nothing main", update_cache_retries: 1}}
    - {name: A key in the text, deb822_repository: {name: text, enabled: false, uris: x, suites: y, components: [], signed_by: "-----A\n\n b\n"}}
    - {name: A hold on nothing, dpkg_selections: {name: lab-unheard-of, selection: hold}}
    - {name: A choice, debconf: {name: lab, question: lab/choice, vtype: multiselect, value: [b, a]}}
    - {name: The choice in another order, debconf: {name: lab, question: lab/choice, vtype: multiselect, value: [a, b]}}
    - {name: That order as text, debconf: {name: lab, question: lab/choice, vtype: multiselect, value: "a, b"}}
    - {name: A password, debconf: {name: lab, question: lab/password, vtype: password, value: se cret}}
    - {name: The password again, debconf: {name: lab, question: lab/password, vtype: password, value: se cret}}

    - {name: A rehearsal with an unknown group, user: {name: ada, groups: nowhere}, check_mode: true}
    - {name: An unknown group, user: {name: bob, groups: nowhere}}
    - {name: A user's own group, group: {name: web, state: absent}}
    - {name: A locked newcomer, user: {name: bob, password: $6$salt$x, password_lock: true, create_home: false, groups: [adm, web]}}
    - {name: A missing home, user: {name: bob}}
    - {name: A first password only, user: {name: bob, password: $6$salt$y, update_password: on_create}}
    - {name: An unlocking, user: {name: bob, password_lock: false}}
    - {name: Fewer groups, user: {name: bob, groups: adm}}
    - {name: No groups, user: {name: bob, groups: ""}}
    - {name: A move, user: {name: bob, home: /srv/bob, move_home: true, uid: 2001, non_unique: true}}

    - {name: A rehearsal with an unknown unit, service: {name: nowhere, state: started}, check_mode: true}
    - {name: An unknown unit, service: {name: nowhere, state: stopped}}
    - {name: A masked unit, systemd: {name: cron, state: started}}
    - {name: An unmasking, systemd: {name: cron, masked: false, state: reloaded}}
    - {name: A static unit, systemd: {name: systemd-journald, enabled: true}}
    - {name: A mere reload, systemd: {daemon_reload: true}}
    - {name: A closed port, wait_for: {port: 8081, timeout: 1}}
    - {name: A missing page, uri: {url: "{{ repo }}/nowhere"}}
