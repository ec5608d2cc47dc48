- hosts: all
  gather_facts: false
  vars:
    listing:
      items:
        - {name: b, ready: true, ports: [8080, 443], address: 10.1.2.3/24, url: "https://B.example:8443/x?y=1"}
        - {name: a, ready: false, ports: [22], address: "2001:DB8::5/64", url: "http://[::1]/"}
        - {name: c, ready: true, ports: [], address: none, url: /local}
  tasks:
    - command: {argv: [printf, "%s", "{{ listing | to_json }}"]}
      register: printed
      changed_when: false
    - command: echo {{ item }}
      loop: [1.5G, 10.1.2.3, 1.2.3-rc.1]
      register: words
      changed_when: false
    - set_fact:
        found: "{{ printed.stdout | from_json }}"
        texts: "{{ words | community.general.json_query('results[*].stdout') }}"
    - copy:
        dest: "{{ root }}/{{ item.name }}"
        content: "{{ item.ports }}\n"
        mode: "0644"
      loop: "{{ found | community.general.json_query('items[?ready].{name: name, ports: length(ports)}') }}"
    - copy:
        dest: "{{ root }}/answers"
        mode: "0644"
        content: |
          {{ found | community.general.json_query('sort_by(items, &name)[*].name') | join(' ') | title }}
          {{ found | community.general.json_query('items[].ports[]') | union([9, 80]) }}
          {{ found.missing | community.general.json_query('a') | default('undefined') }}
          {% for entry in found['items'] %}
          {{ entry.url | urlsplit('hostname') }} {{ (entry.url | urlsplit).port }} {{ entry.url | urlencode }} {{ entry.name | to_uuid }}
          {% if entry.address | ansible.utils.ipaddr %}
          {{ entry.address | ansible.utils.ipaddr('address') | ansible.utils.ipwrap }} {{ entry.address | ansible.utils.ipaddr('netmask') }} {{ entry.address | ansible.utils.nthhost(1) }}
          {% endif %}
          {% endfor %}
          {{ found['items'] | map(attribute='address') | ansible.utils.ipv4(texts[1] ~ '/16') }} {{ texts[1] | ansible.utils.ipmath(300) }}
          {{ texts[0] | human_to_bytes }} {{ texts[0] | human_to_bytes | human_readable }}
          {{ texts[2] is version('1.2.3', '<', version_type='semver') }} {{ printed.stdout is search(texts[1] ~ '/24') }}
          {{ texts[2] | comment }}
