- hosts: all
  gather_facts: false
  tasks:
    - name: Drop the locale
      community.general.locale_gen: {name: en_GB, state: absent}
    - name: Change a module's parameters
      community.general.modprobe: {name: br-netfilter, params: a=3, persistent: present}
    - name: Forget a module
      community.general.modprobe: {name: built-in, persistent: absent}
    - name: Choose by priority
      community.general.alternatives: {name: tool, path: /usr/bin/true, priority: 95, state: auto}
    - name: Remove an alternative
      community.general.alternatives: {name: tool, path: /usr/bin/false, state: absent}
    - name: Disable SELinux
      ansible.posix.selinux: {state: disabled}
      register: disabled
      failed_when: not disabled.reboot_required
