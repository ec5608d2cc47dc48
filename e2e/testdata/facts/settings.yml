- hosts: all
  gather_facts: false
  tasks:
    - name: Name the host
      hostname: {name: node.example.test}
    - name: Set the time zone
      community.general.timezone: {name: Europe/Berlin}
    - name: Generate a locale
      community.general.locale_gen: {name: [en_GB, C.UTF-8]}
    - name: Load modules
      community.general.modprobe: "{{ item }}"
      loop:
        - {name: br-netfilter, params: a=1 b=2, persistent: present}
        - {name: built-in, persistent: present}
        - {name: loop, state: absent}
    - name: Install alternatives
      community.general.alternatives: "{{ item }}"
      loop:
        - {name: tool, link: /usr/bin/tool, path: /usr/bin/true, subcommands: [{name: aid, link: /usr/bin/aid, path: /usr/bin/yes}]}
        - {name: tool, link: /usr/bin/tool, path: /usr/bin/false, priority: 90, state: present}
    - name: Relax SELinux
      ansible.posix.selinux: {state: permissive, policy: mls}
      register: relaxed
    - name: List the users
      getent: {database: passwd}
    - name: Look for a group
      getent: {database: group, key: nobody-here, fail_key: false}
    - name: Write the results
      copy:
        dest: /etc/results
        content: |
          {{ ansible_hostname }} {{ ansible_nodename }} {{ relaxed.reboot_required }}
          {{ getent_passwd.root | join('|') }} {{ ansible_facts.getent_passwd['_apt'][3] == '' }} {{ 'ghost' in getent_passwd }}
          {{ getent_group['nobody-here'] is none }}
