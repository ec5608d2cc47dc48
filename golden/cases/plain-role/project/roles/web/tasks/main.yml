- name: Read the system's own names
  include_vars: "{{ ansible_facts.os_family }}.yml"

- name: Greet people who log in
  copy: {dest: /etc/motd.web, content: "It's {{ inventory_hostname }}: $(no) `command`\n", mode: "0644"}

- name: Install nginx
  package: {name: nginx}

- name: Label the port
  community.general.seport: {ports: "{{ web_port }}", proto: tcp, setype: http_port_t}
  when: ansible_facts.os_family == 'RedHat'

- name: Make each site's folder
  file: {path: "/srv/{{ item }}", state: directory, owner: "{{ web_user }}", mode: "0755"}
  loop: "{{ web_sites }}"

- name: Configure the sites
  template: {src: sites.conf.j2, dest: /etc/nginx/conf.d/sites.conf, mode: "0644"}
  notify: Reload nginx

- name: Start nginx
  service: {name: nginx, state: started, enabled: yes}
