- name: Install nginx
  ansible.builtin.apt:
    name: nginx

- name: Configure nginx
  ansible.builtin.template:
    src: nginx.conf.j2
    dest: /etc/nginx/nginx.conf
    mode: "0644"
  notify: Reload nginx

- name: Write the site
  ansible.builtin.template:
    src: site.conf.j2
    dest: /etc/nginx/sites-available/{{ webapp_name }}
    mode: "0644"
  notify: Reload nginx

- name: Enable the site
  ansible.builtin.file:
    src: /etc/nginx/sites-available/{{ webapp_name }}
    dest: /etc/nginx/sites-enabled/{{ webapp_name }}
    state: link
  notify: Reload nginx

- name: Disable the default site
  ansible.builtin.file:
    path: /etc/nginx/sites-enabled/default
    state: absent
  notify: Reload nginx

- name: Look for a certificate
  ansible.builtin.stat:
    path: /etc/ssl/private/{{ webapp_name }}.key
  register: webapp_key

- name: Protect its key
  ansible.builtin.file:
    path: /etc/ssl/private/{{ webapp_name }}.key
    mode: "0600"
  when: webapp_key.stat.exists

- name: Test the configuration
  ansible.builtin.command: nginx -t
  changed_when: false

- name: Run nginx
  ansible.builtin.service:
    name: nginx
    state: started
    enabled: true

- name: Apply the changes
  ansible.builtin.meta: flush_handlers

- name: Wait for the site
  ansible.builtin.shell: curl -fsS http://127.0.0.1/ | grep -F {{ webapp_domains[0] }}
  register: webapp_answer
  until: webapp_answer.rc == 0
  retries: 10
  delay: 1
  changed_when: false
