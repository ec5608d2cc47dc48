- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Install iptables
      ansible.builtin.apt: {name: [iptables, curl], update_cache: true, cache_valid_time: 3600}
    - name: Download the tool
      ansible.builtin.get_url: {url: "{{ server }}/tool-{{ revision }}", dest: /usr/local/bin/tool, mode: "0755"}
      notify: Run the tool
    - name: Unpack the data
      ansible.builtin.unarchive: {src: "{{ server }}/data.tar", dest: /srv, remote_src: true}
  handlers:
    - name: Run the tool
      ansible.builtin.shell: tool >>/var/lib/tool.log
