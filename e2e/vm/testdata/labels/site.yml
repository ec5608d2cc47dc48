---
- hosts: all
  gather_facts: false
  vars:
    lab: /srv/lab
  tasks:
    - name: Prepare
      script: image.sh

    - name: A type
      file: {path: "{{ lab }}/type", setype: etc_t}
    - name: A type that is right
      file: {path: "{{ lab }}/type", setype: etc_t}
    - name: All parts
      file: {path: "{{ lab }}/all", seuser: system_u, serole: object_r, setype: etc_t, selevel: "s0:c1,c3", mode: "0600"}
    - name: The default type
      file: {path: "{{ lab }}/web/logs/file", setype: _default}
    - name: The default of a folder that is named like a file
      file: {path: "{{ lab }}/folder.conf", state: directory, seuser: _default, serole: _default, setype: _default, selevel: _default}
    - name: No default
      file: {path: "{{ lab }}/unlisted/file", setype: _default}
    - name: Check mode
      file: {path: "{{ lab }}/checked", setype: etc_t}
      check_mode: true
    - name: No such type
      file: {path: "{{ lab }}/checked", setype: no_such_t}
      ignore_errors: true
    - name: A file system with no labels
      file: {path: "{{ lab }}/tree/ram/file", setype: etc_t}

    - name: A link, followed
      file: {path: "{{ lab }}/followed", setype: etc_t}
    - name: A link itself
      file: {path: "{{ lab }}/link", src: default, state: link, follow: false, setype: var_lib_t}
    - name: The default of a link itself
      file: {path: "{{ lab }}/default-link", src: web/logs/file, state: link, follow: false, setype: _default}
    - name: A hard link
      file: {path: "{{ lab }}/hard-link", src: "{{ lab }}/hard", state: hard, setype: var_lib_t}
    - name: Touch
      file: {path: "{{ lab }}/touched", state: touch, setype: etc_t}
    - name: Recurse
      file: {path: "{{ lab }}/tree", recurse: true, setype: var_lib_t}
    - name: Parents
      file: {path: "{{ lab }}/a/b/c", state: directory, setype: var_lib_t}
    - name: The default of parents
      file: {path: "{{ lab }}/x/y.conf", state: directory, setype: _default, mode: "0750"}

    - name: A new file
      copy: {dest: "{{ lab }}/web/labelled", content: new, selevel: "s0:c2"}
    - name: Only the label differs
      copy: {dest: "{{ lab }}/web/old", content: "old\n", setype: _default}
    - name: A copy with parents
      copy: {dest: "{{ lab }}/made/for/", src: plain, setype: var_lib_t}
    - name: A folder of the project
      copy: {dest: "{{ lab }}/copied", src: tree/, setype: var_lib_t}
    - name: A folder of the node
      copy: {dest: "{{ lab }}/web/copied", src: "{{ lab }}/source/", remote_src: true, setype: etc_t}
    - name: An edit
      lineinfile: {path: "{{ lab }}/default", line: old, setype: etc_t}
      register: edit
    - name: The edit's message
      assert: {that: "edit.msg == 'ownership, perms or SE linux context changed'"}
    - name: An edit with parents
      community.general.ini_file: {path: "{{ lab }}/ini/file", section: a, option: b, value: c, setype: etc_t}
    - name: A download
      get_url: {url: "file://{{ lab }}/type", dest: "{{ lab }}/web/download", setype: etc_t}
    - name: An archive
      unarchive: {src: "{{ lab }}/archive.tar", remote_src: true, dest: "{{ lab }}/web/unpacked", setype: _default}

    - name: No label, a new file
      copy: {dest: "{{ lab }}/new.conf", content: new}
    - name: No label, a replaced file
      copy: {dest: "{{ lab }}/replaced", content: new, backup: true}
    - name: No label, a file that is replaced from the node
      copy: {dest: "{{ lab }}/remote", src: "{{ lab }}/archive.tar", remote_src: true}
    - name: No label, a folder of the node that is merged
      copy: {dest: "{{ lab }}/web/logs", src: "{{ lab }}/source/", remote_src: true}
    - name: No label, a replaced link
      copy: {dest: "{{ lab }}/web/replaced-link", content: new}
    - name: No label, an edit
      lineinfile: {path: "{{ lab }}/edited", line: new}
    - name: No label, an edit that creates
      blockinfile: {path: "{{ lab }}/web/logs/block", block: new, create: true}
    - name: No label, folders
      file: {path: "{{ lab }}/web/new/folder", state: directory, mode: "0755"}
    - name: No label, touch
      file: {path: "{{ lab }}/touched.conf", state: touch}
    - name: No label, a link
      file: {path: "{{ lab }}/etc/localtime", src: ../type, state: link}
    - name: No label, a key
      ansible.posix.authorized_key:
        user: root
        path: "{{ lab }}/web/logs/keys/authorized_keys"
        key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    # The label of what a program makes depends on the domain that it runs in.
    - name: No label, a command
      command: touch {{ lab }}/etc/touched
