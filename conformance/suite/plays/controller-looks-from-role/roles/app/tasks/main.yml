- name: A relative path starts at the playbook, and not at the role
  slurp: {src: files/motd}
  delegate_to: localhost
  register: motd
- stat: {path: keys}
  delegate_to: localhost
  register: keys
- copy: {content: "{{ motd.source }} {{ keys.stat.exists }} {{ motd.content | b64decode }}", dest: "{{ root }}/motd"}
- find: {paths: "{{ role_path }}/tasks/../files/keys", patterns: "*.pub", get_checksum: true}
  delegate_to: localhost
  register: found
- copy: {src: "{{ item.path }}", dest: "{{ root }}/{{ item.path | basename }}.{{ item.size }}.{{ item.checksum[:6] }}"}
  loop: "{{ found.files }}"
- slurp: {src: "{{ item.path }}"}
  delegate_to: localhost
  with_items: "{{ found.files | sort(attribute='path') }}"
  register: read
- copy: {content: "{{ read.results | map(attribute='content') | map('b64decode') | join }}", dest: "{{ root }}/all"}
