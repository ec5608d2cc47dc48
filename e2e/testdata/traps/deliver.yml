---
- name: Replace a file that the image has
  ansible.builtin.copy:
    dest: "{{ existing }}"
    content: "replaced {{ who }}\n"
    mode: "0640"

- name: Keep what is in a folder that the image has
  ansible.builtin.file: {path: /etc/skel, state: directory, mode: "0755"}

- ansible.builtin.group: {name: "{{ who }}", system: true}

- ansible.builtin.user: {name: "{{ who }}", group: "{{ who }}", system: true, create_home: false, shell: /bin/sh}

- ansible.builtin.file: {path: "/srv/{{ who }}", state: directory, mode: "0755"}

- name: Give a folder to the new user
  ansible.builtin.file: {path: "/srv/{{ who }}/folder", state: directory, owner: "{{ who }}", mode: "0750"}

- name: Give a file to the new user
  ansible.builtin.copy:
    dest: /srv/{{ who }}/owned
    content: "mine\n"
    owner: "{{ who }}"
    group: "{{ who }}"
    mode: "0600"

- name: Deliver hostile content
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: /srv/{{ who }}/{{ item | basename }}
    mode: "0644"
  with_fileglob: hostile/*
