- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - name: Lay out what the tasks meet
      shell: |
        mkdir -p folder full/sub empty tree/sub outside logs/old/older logs/.hidden setgid
        for name in file plain other doomed stamped full/sub/x tree/run tree/sub/data outside/x; do echo text >$name; done
        for name in a.log b.log c.txt .d.log old/e.log old/older/f.log .hidden/g.log; do echo $name >logs/$name; done
        head -c 2048 /dev/zero >logs/big.log; touch -t 200001010000 logs/b.log; ln -s a.log logs/link.log
        ln -s file link; ln -s folder folder-link; ln -s nowhere dangling; ln -s file moved; ln -s full full-link; ln -s ../outside tree/out
        chmod 700 tree/run; chmod 2775 setgid
      args: {chdir: "{{ root }}", creates: folder}
    - ignore_errors: true
      block:
        - {file: {path: "{{ root }}/a/b/c/", state: directory, mode: "0750"}, register: nested}
        - {file: {path: "{{ root }}/sticky", state: directory, mode: "1777"}, register: sticky}
        - {file: {path: "{{ root }}/setgid", state: directory, mode: "0755"}, register: clears_setgid}
        - {file: {path: "{{ root }}/file", state: directory}, register: folder_on_file}
        - {file: {path: "{{ root }}/file/below", state: directory}, register: folder_below_file}
        - {file: {path: "{{ root }}/folder-link", state: directory, mode: "0711"}, register: folder_on_link}
        - {file: {path: "{{ root }}/tree", recurse: true, mode: "u=rwX,g=rX,o="}, register: recursive}
        - {file: {path: "{{ root }}/link", mode: "0600"}, register: mode_through_link}
        - {file: {path: "{{ root }}/absent", mode: "0600"}, register: mode_of_nothing}
        - {file: {path: "{{ root }}/folder", state: file}, register: file_on_folder}
        - {file: {path: "{{ root }}/outside", mode: "g+s"}, register: no_state_on_folder}
        - {file: {src: other, dest: "{{ root }}/relative", state: link}, register: relative_link}
        - {file: {src: "{{ root }}/other", dest: "{{ root }}/moved", state: link, mode: "0640"}, register: moved_link}
        - {file: {src: "{{ root }}/absent", dest: "{{ root }}/refused", state: link}, register: link_to_nothing}
        - {file: {src: /nowhere, dest: "{{ root }}/forced", state: link, force: true, follow: false}, register: forced_link}
        - {file: {src: other, dest: "{{ root }}/stamped", state: link}, register: link_on_file}
        - {file: {src: other, dest: "{{ root }}/plain", state: link, force: true}, register: forced_on_file}
        - {file: {src: other, dest: "{{ root }}/empty", state: link, force: true}, register: forced_on_empty_folder}
        - {file: {src: other, dest: "{{ root }}/full", state: link, force: true}, register: forced_on_full_folder}
        - {file: {src: "{{ root }}/other", dest: "{{ root }}/no/parent", state: link}, register: link_without_parent}
        - {file: {src: "{{ root }}/other", dest: "{{ root }}/hard", state: hard}, register: hard}
        - {file: {src: "{{ root }}/other", dest: "{{ root }}/file", state: hard}, register: hard_on_file}
        - {file: {path: "{{ root }}/hard", state: file, mode: "0640"}, register: file_on_hard}
        - {file: {path: "{{ root }}/touched", state: touch, mode: "u=rw,go="}, register: touched}
        - {file: {path: "{{ root }}/once", state: touch, modification_time: preserve, access_time: preserve}, register: touched_once}
        - {file: {path: "{{ root }}/stamped", modification_time: "202001020304.05"}, register: stamped}
        - {file: {path: "{{ root }}/no/parent", state: touch}, register: touch_without_parent}
        - {file: {path: "{{ root }}/full-link", state: absent}, register: link_removed}
        - {file: {path: "{{ root }}/dangling", state: absent}, register: dangling_removed}
        - {file: {path: "{{ root }}/do*", state: absent}, register: no_globbing}
        - {file: {path: "{{ root }}/doomed", state: absent}, check_mode: true, register: checked_removal}
        - {file: {path: "{{ root }}/checked", state: directory}, check_mode: true, register: checked_folder}
        - {slurp: {src: "{{ root }}/absent"}, register: slurp_missing}
        - {slurp: {src: "{{ root }}/folder"}, register: slurp_folder, failed_when: false}
        - {slurp: {src: "{{ root }}/link"}, register: slurp_link}
        - {stat: {path: "{{ root }}/file/below"}, register: stat_below_file}
    - stat: {path: "{{ root }}/{{ item.0 }}", follow: "{{ item.1 }}", checksum_algorithm: sha256}
      loop: [[link, false], [link, true], [forced, false], [forced, true], [sticky, false], [hard, false]]
      register: looks
    - find:
        paths: "{{ root }}/logs"
        patterns: "{{ item.patterns | default(omit) }}"
        excludes: "{{ item.excludes | default(omit) }}"
        recurse: "{{ item.recurse | default(false) }}"
        depth: "{{ item.depth | default(omit) }}"
        hidden: "{{ item.hidden | default(false) }}"
        file_type: "{{ item.type | default('file') }}"
        use_regex: "{{ item.regex | default(false) }}"
        age: "{{ item.age | default(omit) }}"
        size: "{{ item.size | default(omit) }}"
      loop:
        - {patterns: "*.log,*.txt", excludes: b*}
        - {patterns: ["*.log"], recurse: true}
        - {recurse: true, depth: 2, hidden: true, type: any}
        - {type: directory, recurse: true}
        - {type: link}
        - {patterns: '^[ab]\.', regex: true}
        - {age: 1w}
        - {size: 1k}
      register: searches
    - {tempfile: {state: directory, path: "{{ root }}", suffix: .build}, register: temporary}
    - {file: {path: "{{ temporary.path }}", state: absent}, when: temporary.path is defined}
    - copy:
        dest: "{{ root }}/outcomes"
        content: |
          {% for name in names.split() %}
          {% set result = lookup('vars', name) %}
          {{ name }} changed={{ result.changed }} failed={{ result is failed }}
          {% endfor %}
          {% for result in [nested, sticky, folder_on_link, mode_through_link, relative_link, hard, touched, link_removed] %}
          {{ result.path | default('-') }} {{ result.dest | default('-') }} {{ result.state }} {{ result.mode | default('-') }}
          {% endfor %}
          {% for result in [slurp_missing, slurp_folder, slurp_link] %}
          {{ result.content is defined }} {{ result.content | default('') | b64decode | trim }} {{ result.encoding | default('-') }} {{ result.source | default('-') }}
          {% endfor %}
          {% for look in looks.results %}
          {% for field in ['exists', 'islnk', 'isdir', 'isreg', 'mode', 'lnk_target', 'lnk_source', 'checksum', 'wgrp'] %} {{ look.stat[field] | default('-') }}{% endfor %}.
          {% endfor %}
          {% for search in searches.results %}
          {% set found = search.files | map(attribute='path') | map('basename') | list %}
          {{ search.matched }}{% for name in 'a.log b.log big.log c.txt .d.log e.log f.log g.log link.log old older'.split() %}{{ ' ' ~ name if name in found else '' }}{% endfor %}.
          {% endfor %}
          {{ temporary.mode }} {{ temporary.path.endswith('.build') }} {{ stat_below_file is failed or stat_below_file.stat.exists }}
      vars:
        names: >-
          nested sticky clears_setgid folder_on_file folder_below_file folder_on_link recursive mode_through_link mode_of_nothing
          file_on_folder no_state_on_folder relative_link moved_link link_to_nothing forced_link link_on_file forced_on_file
          forced_on_empty_folder forced_on_full_folder link_without_parent hard hard_on_file file_on_hard touched touched_once
          stamped touch_without_parent link_removed dangling_removed no_globbing checked_removal checked_folder slurp_missing
          slurp_folder slurp_link stat_below_file
