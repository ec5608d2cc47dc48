- hosts: all
  connection: local
  gather_facts: false
  vars:
    tool: "{{ server }}/v1/tool"
    digest: "{{ 'version 1' | hash('sha256') }}"
  tasks:
    - name: Lay out what the tasks meet
      shell: |
        mkdir folder named redirected pinned-folder unpacked
        for name in stale newer forced wrong saved target; do echo old >$name; done
        printf 'version 1' >right; printf 'version 1' >unchanged; ln -s target link
        touch -t 200001010000 stale saved target unchanged
      args: {chdir: "{{ root }}", creates: folder}
    - ignore_errors: true
      block:
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/plain", mode: "0755"}, register: plain}
        - {get_url: {url: "{{ tool }}?a=[1]&b={2}", dest: "{{ root }}/folder"}, register: into_folder}
        - {get_url: {url: "{{ server }}/attachment", dest: "{{ root }}/named/"}, register: named}
        - {get_url: {url: "{{ server }}/latest", dest: "{{ root }}/redirected"}, register: redirected}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/stale"}, register: stale}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/unchanged", mode: "0600"}, register: unchanged}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/newer", mode: "0600"}, register: newer}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/forced", force: true}, register: forced}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/link"}, register: over_link}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/saved", backup: true}, register: saved}
        - {command: "mv {{ saved.backup_file }} {{ root }}/saved.old", when: saved.backup_file is defined}
        - {get_url: {url: "{{ server }}/absent", dest: "{{ root }}/right", checksum: "sha256:{{ digest }}", mode: a+x}, register: pinned}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/wrong", checksum: "sha256:{{ digest | upper }}"}, register: repinned}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/pinned-folder", checksum: "sha256:{{ digest }}"}, register: pinned_folder}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/mismatch", checksum: "md5:{{ 'x' | hash('md5') }}"}, register: mismatch}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/listed", checksum: "sha256:{{ server }}/SHA256SUMS"}, register: listed}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/alone", checksum: "sha256:{{ tool }}.sha256"}, register: alone}
        - {get_url: {url: "{{ server }}/attachment", dest: "{{ root }}/unlisted", checksum: "sha256:{{ server }}/SHA256SUMS"}, register: unlisted}
        - {get_url: {url: "{{ server }}/absent", dest: "{{ root }}/absent"}, register: absent}
        - {get_url: {url: "{{ server }}/cut-short", dest: "{{ root }}/cut-short"}, register: cut_short}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/no/parent"}, register: no_parent}
        - {get_url: {url: "{{ server }}/private", dest: "{{ root }}/denied"}, register: denied}
        - {get_url: {url: "{{ server }}/private", dest: "{{ root }}/private", url_username: me, url_password: 'p"a:s\s'}, register: private}
        - {get_url: {url: "{{ server }}/headers", dest: "{{ root }}/headers", headers: {X-Token: a b}, force: true}, register: headers}
        - get_url: {url: "{{ server }}/headers", dest: "{{ root }}/basic", username: me, password: x, force_basic_auth: true, http_agent: mine}
          register: basic
        - {get_url: {url: "{{ server }}/compressed", dest: "{{ root }}/decoded"}, register: decoded}
        - {get_url: {url: "{{ tool }}", dest: "{{ root }}/checked"}, check_mode: true, register: checked}
        - {get_url: {url: "{{ server }}/absent", dest: "{{ root }}/checked"}, check_mode: true, register: checked_absent}
        - {get_url: {url: "file://{{ root }}/right", dest: "{{ root }}/local"}, register: local}
        - {unarchive: {src: "{{ server }}/download?id=1", dest: "{{ root }}/unpacked", remote_src: true}, register: unpacked}
        - {unarchive: {src: "{{ server }}/absent.tar.gz", dest: "{{ root }}/unpacked", remote_src: true}, register: no_archive}
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for name in names.split() %}
          {% set result = lookup('vars', name) %}
          {{ name }} changed={{ result.changed }} failed={{ result is failed }} {{ result.status_code | default('-') }}
          {% endfor %}
          {% for result in [plain, into_folder, named, redirected, newer, pinned] %}
          {{ result.dest }} {{ result.mode }} {{ result.size }} {{ result.msg }}
          {% endfor %}
          {{ absent.msg }}
      vars:
        names: >-
          plain into_folder named redirected stale unchanged newer forced over_link saved pinned repinned pinned_folder mismatch
          listed alone unlisted absent cut_short no_parent denied private headers basic decoded checked checked_absent
          unpacked no_archive
