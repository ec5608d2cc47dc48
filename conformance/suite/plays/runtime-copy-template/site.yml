- hosts: all
  connection: local
  gather_facts: false
  vars:
    port: 8080
    numeric_mode: 0640
  tasks:
    - name: Lay out what the tasks meet
      shell: |
        mkdir -p folder tree/sub/deep tree/empty merged/sub setgid
        echo old >target; echo old >kept; echo old >saved; echo old >private; echo same >same
        ln -s target followed; ln -s target replaced; ln -s nowhere dangling; ln -s folder folder-link
        ln -s same same-link; echo shared >shared; ln shared shared-too
        echo a >tree/a; echo b >tree/sub/b; echo c >tree/sub/deep/.c; ln -s tree/a link; echo mine >merged/sub/mine
        chmod 750 tree tree/a tree/sub; chmod 600 private; chmod 2775 setgid
      args: {chdir: "{{ root }}", creates: folder}
    - ignore_errors: true
      block:
        - {copy: {src: app.conf, dest: "{{ root }}/folder"}, register: into_folder}
        - {copy: {src: app.conf, dest: "{{ root }}/new/deep/", directory_mode: "0750", mode: "0600"}, register: into_new_folder}
        - {copy: {src: app.conf, dest: "{{ root }}/missing/app.conf"}, register: no_parent}
        - {copy: {src: app.conf, dest: "{{ root }}/folder-link/", mode: "{{ numeric_mode }}", force: false}, register: into_linked_folder}
        - {copy: {content: "new\n", dest: "{{ root }}/followed", follow: true, mode: "0604"}, register: through_link}
        - {copy: {content: "other\n", dest: "{{ root }}/replaced"}, register: over_link}
        - {copy: {content: "same\n", dest: "{{ root }}/same-link"}, register: over_equal_link}
        - {copy: {content: "x", dest: "{{ root }}/dangling", force: false}, register: over_dangling_link}
        - {copy: {content: "split\n", dest: "{{ root }}/shared"}, register: over_hard_link}
        - {copy: {content: "new\n", dest: "{{ root }}/kept", force: false, mode: "0600"}, register: not_forced}
        - {copy: {content: "new\n", dest: "{{ root }}/private"}, register: keeps_mode}
        - {copy: {content: "same\n", dest: "{{ root }}/same", mode: "a+x,o-r"}, register: only_mode}
        - {copy: {content: "x", dest: "{{ root }}/symbolic", mode: "g+w"}, register: symbolic_on_new}
        - {copy: {content: "x", dest: "{{ root }}/setuid", mode: "4755"}, register: setuid}
        - {copy: {content: "", dest: "{{ root }}/empty", mode: 0400}, register: empty}
        - {copy: {content: "x", dest: "{{ root }}/folder"}, register: content_on_folder}
        - {copy: {content: "new\n", dest: "{{ root }}/saved", backup: true}, register: backed_up}
        - {command: "mv {{ backed_up.backup_file }} {{ root }}/saved.old", when: backed_up.backup_file is defined}
        - {copy: {content: "x", dest: "{{ root }}/fresh", backup: true}, register: nothing_to_back_up}
        - {copy: {content: "bad", dest: "{{ root }}/invalid", validate: "grep -q good %s"}, register: invalid}
        - {copy: {content: "#!/bin/sh\n", dest: "{{ root }}/valid", mode: "0755", validate: "sh -c 'test -x %s'"}, register: valid}
        - {copy: {src: "{{ root }}/tree/a", dest: "{{ root }}/remote", remote_src: true}, register: remote}
        - {copy: {src: "{{ root }}/tree/a", dest: "{{ root }}/folder/", remote_src: true, mode: preserve}, register: remote_preserved}
        - {copy: {src: "{{ root }}/link", dest: "{{ root }}/made/", remote_src: true}, register: remote_link}
        - {copy: {src: "{{ root }}/tree/a", dest: "{{ root }}/kept", remote_src: true, force: false}, register: remote_not_forced}
        - {copy: {src: "{{ root }}/absent", dest: "{{ root }}/never", remote_src: true}, register: remote_missing}
        - {copy: {src: "{{ root }}/tree", dest: "{{ root }}/whole", remote_src: true}, register: remote_folder}
        - {copy: {src: "{{ root }}/tree/", dest: "{{ root }}/inside", remote_src: true, mode: "0700"}, register: remote_contents}
        - {copy: {src: "{{ root }}/tree/", dest: "{{ root }}/merged/", remote_src: true}, register: remote_merged}
        - {copy: {src: site, dest: "{{ root }}/www", mode: "0640", directory_mode: "0711"}, register: local_folder}
        - {copy: {src: site/, dest: "{{ root }}/setgid", mode: "u=rwX,g=rX,o="}, register: local_contents}
        - {copy: {src: app.conf, dest: "{{ root }}/checked"}, check_mode: true, register: checked}
        - {copy: {content: "no\n", dest: "{{ root }}/same", mode: "0600"}, check_mode: true, register: checked_existing}
        - {template: {src: app.conf.j2, dest: "{{ root }}/folder"}, register: template_into_folder}
        - {template: {src: app.conf.j2, dest: "{{ root }}/rendered/", mode: preserve}, register: template_into_new_folder}
        - {template: {src: app.conf.j2, dest: "{{ root }}/crlf", newline_sequence: '\r\n', lstrip_blocks: true}, register: template_crlf}
        - {template: {src: app.conf.j2, dest: "{{ root }}/kept", force: false}, register: template_not_forced}
        - {template: {src: app.conf.j2, dest: "{{ root }}/tested", validate: "grep -q 8080 %s", mode: "u=rw,g=r,o="}, register: template_valid}
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for name in names.split() %}
          {% set result = lookup('vars', name) %}
          {{ name }} changed={{ result.changed }} failed={{ result is failed }}
          {% endfor %}
          {% for result in [into_folder, into_new_folder, through_link, over_link, only_mode, setuid, remote, template_into_folder] %}
          {{ result.dest }} {{ result.mode }} {{ result.size }} {{ result.state }} {{ result.checksum }}
          {% endfor %}
          {{ nothing_to_back_up.backup_file is defined }} {{ invalid.msg }}
      vars:
        names: >-
          into_folder into_new_folder no_parent into_linked_folder through_link over_link over_equal_link over_dangling_link
          over_hard_link not_forced keeps_mode only_mode symbolic_on_new setuid empty content_on_folder backed_up
          nothing_to_back_up invalid valid remote remote_preserved remote_link remote_not_forced remote_missing remote_folder
          remote_contents remote_merged local_folder local_contents checked checked_existing template_into_folder
          template_into_new_folder template_crlf template_not_forced template_valid
