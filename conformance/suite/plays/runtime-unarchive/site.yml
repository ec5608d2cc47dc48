- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - name: Make the archives, and a folder for each task
      shell: |
        mkdir -p app-1.0/bin app-1.0/doc
        echo run >app-1.0/bin/app; echo read >app-1.0/doc/README; echo text >app-1.0/LICENSE; ln -s bin/app app-1.0/app
        chmod 755 app-1.0/bin/app; chmod 640 app-1.0/LICENSE
        tar --sort=name -czf app.tar.gz app-1.0; tar --sort=name -C app-1.0 -cf dot.tar .; tar -C app-1.0 -czf bare.tgz bin/app
        mkdir plain stripped picked included excluded moded symbolic dot bare created renamed checked url zip zip-moded zip-included zip-excluded zip-flat
        rm -r app-1.0; echo junk >junk.tar.gz
      args: {chdir: "{{ root }}", creates: plain}
    - ignore_errors: true
      vars: {app: "{{ root }}/app.tar.gz"}
      block:
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/plain", remote_src: true, list_files: true}, register: plain}
        - {copy: {content: "edited\n", dest: "{{ root }}/plain/app-1.0/LICENSE"}, when: plain is changed}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/plain/", copy: false}, register: repaired}
        - unarchive: {src: "{{ app }}", dest: "{{ root }}/stripped", remote_src: true, extra_opts: [--strip-components=1], list_files: true}
          register: stripped
        - unarchive:
            src: "{{ app }}"
            dest: "{{ root }}/picked"
            remote_src: true
            mode: "0750"
            extra_opts: [--strip-components, 2, --wildcards, "*/bin/app"]
          register: picked
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/included", remote_src: true, include: [app-1.0/bin/app]}, register: included}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/excluded", remote_src: true, exclude: [doc, "*LICENSE"]}, register: excluded}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/moded", remote_src: true, mode: "0700", extra_opts: --strip-components=1}, register: moded}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/symbolic", remote_src: true, mode: go-rwx}, register: symbolic}
        - {unarchive: {src: "{{ root }}/dot.tar", dest: "{{ root }}/dot", remote_src: true, mode: "0750", list_files: true}, register: dot}
        - {unarchive: {src: "{{ root }}/bare.tgz", dest: "{{ root }}/bare", remote_src: true, mode: "0711"}, register: bare}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/created", remote_src: true, creates: "{{ root }}/created/app-1.0"}, register: created}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/renamed", remote_src: true, extra_opts: [--transform, s/app-1.0/app/]}, register: renamed}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/checked", remote_src: true}, check_mode: true, register: checked}
        - {unarchive: {src: "file://{{ app }}", dest: "{{ root }}/url", remote_src: true}, register: url}
        - {unarchive: {src: "{{ app }}", dest: "{{ root }}/absent", remote_src: true}, register: no_folder}
        - {unarchive: {src: "{{ root }}/absent.tar", dest: "{{ root }}/plain", remote_src: true}, register: no_archive}
        - {unarchive: {src: "{{ root }}/junk.tar.gz", dest: "{{ root }}/plain", remote_src: true}, register: junk}
        - {unarchive: {src: app.zip, dest: "{{ root }}/zip", list_files: true}, register: zip}
        - {unarchive: {src: app.zip, dest: "{{ root }}/zip-moded", mode: "0750"}, register: zip_moded}
        - {unarchive: {src: app.zip, dest: "{{ root }}/zip-included", include: [bin/app]}, register: zip_included}
        - {unarchive: {src: app.zip, dest: "{{ root }}/zip-excluded", exclude: ["bin/*"]}, register: zip_excluded}
        - {unarchive: {src: app.zip, dest: "{{ root }}/zip-flat", extra_opts: [-j], creates: "{{ root }}/zip-flat/app"}, register: zip_flat}
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for name in names.split() %}
          {% set result = lookup('vars', name) %}
          {{ name }} changed={{ result.changed }} failed={{ result is failed }} skipped={{ result is skipped }}
          {% endfor %}
          {% for result in [plain, stripped, dot, zip] %}
          {{ result.dest }} {{ result.files | join(' ') }}
          {% endfor %}
      vars:
        names: >-
          plain repaired stripped picked included excluded moded symbolic dot bare created renamed checked url no_folder
          no_archive junk zip zip_moded zip_included zip_excluded zip_flat
