- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Repository
      yum_repository:
        {name: vendor, description: A vendor, mirrorlist: "{{ server }}/mirrors", gpgkey: "{{ server }}/vendor.asc", repo_gpgcheck: true}
    - {name: List, get_url: {url: "{{ server }}/listed.repo", dest: /etc/yum.repos.d}}
    - {name: Key, rpm_key: {key: "{{ server }}/vendor.asc"}}
    - {name: Web, package: {name: "{{ ['t-web', 't-node', 't-agent', 't-listed'] + more }}", update_cache: true}}
    - {name: Tool, yum: {name: t-tool-2}}
    - {name: Lean, dnf: {name: t-lean >= 2, install_weak_deps: false}}
    - {name: Devel, dnf: {name: t-devel, enablerepo: crb, state: latest}}
    - {name: URL, dnf: {name: "{{ server }}/files/noarch/t-by-url-2-1.noarch.rpm"}}
    - {name: Download, get_url: {url: "{{ server }}/files/noarch/t-own-2-1.noarch.rpm", dest: /opt/own.rpm}}
    - {name: File, dnf: {name: /opt/own.rpm, disable_gpg_check: true}}
    - import_role: {name: by_command}
