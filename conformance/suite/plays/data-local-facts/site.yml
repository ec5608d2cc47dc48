- hosts: all
  gather_facts: false
  tasks:
    - file: {path: "{{ root }}/facts.d", state: directory}
    - copy: {dest: "{{ root }}/facts.d/{{ item.name }}", content: "{{ item.text }}", mode: "{{ item.mode | default('0644') }}"}
      loop:
        - {name: json.fact, text: "{\"b\": 1.5, \"a\": [true, null, \"\\u00e9\"]}\n"}
        - {name: ini.fact, text: "[DEFAULT]\nd=1\n[One]\nKey = v ; w\n  more\n\n  last\n# no\nother: \"x\"=y\\\nrate=5%%\n[two]\n"}
        - {name: run.fact, text: "#!/bin/sh\necho '{\"ran\": 2}'\n", mode: "0755"}
        - {name: fails.fact, text: "#!/bin/sh\necho why >&2\nexit 3\n", mode: "0755"}
        - {name: junk.fact, text: "junk\n"}
        - {name: empty.fact, text: ""}
        - {name: other.txt, text: "[not]\n"}
    - setup: {fact_path: "{{ root }}/facts.d", filter: ansible_local}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ ansible_local | to_json | replace(root, '') }}
          {{ ansible_local.ini.One.key | length }} {{ ansible_facts.ansible_local.run.ran + 1 }} {{ ansible_local.none.x | default('none') }}
          {{ ansible_facts.local is defined }} {{ 'json' in ansible_local }}

- hosts: all
  fact_path: "{{ root }}/nowhere"
  tasks:
    - copy: {dest: "{{ root }}/none", content: "{{ ansible_local == {} }} {{ ansible_local | length }}"}
