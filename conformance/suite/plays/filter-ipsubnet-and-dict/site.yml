- hosts: all
  gather_facts: false
  tasks:
    - {set_fact: {bad: "{{ '10.0.0.4/31' | ansible.utils.ipsubnet('10.0.0.0/30') }}"}, ignore_errors: true}
    - {set_fact: {odd: "{{ [[1, 2, 3]] | community.general.dict }}"}, ignore_errors: true}
    - copy:
        dest: "{{ root }}/out"
        content: |
          {% for subject in ['192.168.0.0/16', '192.168.144.5', '10.0.0.1/32', '10.1.2.3/18', 'junk'] %}
          {{ subject }}: {{ subject | ansible.utils.ipsubnet | to_json }} {{ subject | ansible.utils.ipsubnet(20) | to_json }} {{ subject | ansible.utils.ipsubnet(33) }}
          {% for index in [0, 3, '1', -1, 99, -99] %}{{ subject | ansible.utils.ipsubnet(20, index) }} {% endfor %}

          {% endfor %}
          {{ '2001:db8::/32' | ansible.utils.ipsubnet(48, 3) }} {{ '2001:db8::/32' | ansible.utils.ipsubnet(128) }} {{ '2001:db8::1' | ansible.utils.ipsubnet('64') }}
          {{ ['192.168.144.5', '192.168.144.5/24', '192.168.0.0/16'] | map('ansible.utils.ipsubnet', '192.168.0.0/16') | list | to_json }}
          {{ ['a', 'b', 'a'] | zip([1, [2], 3]) | community.general.dict | to_json }} {{ 'v' | community.general.dict_kv('k') | to_json }}
          {{ bad is defined }} {{ odd is defined }}
