---
# Five services, each restarted in another way.
- hosts: all
  gather_facts: false
  tasks:
    - name: Write the units
      ansible.builtin.template: {src: unit.j2, dest: "/etc/systemd/system/{{ item.name }}.service", mode: "0644"}
      loop:
        - {name: web}
        - {name: sidecar, unit: PartOf=web.service}
        - {name: queue}
        - {name: cache, service: EnvironmentFile=/etc/default/cache}
        - {name: tool, program: /usr/local/bin/tool}

    - name: Configure web, through a chain of handlers
      ansible.builtin.copy: {content: "{{ web_port }}", dest: /etc/web.conf, mode: "{{ web_mode }}"}
      notify: Check web

    - name: Configure cache, whose restart is inferred
      ansible.builtin.copy: {content: "SIZE={{ cache_size if inventory_hostname == 'a' else 1 }}\n", dest: /etc/default/cache, mode: "0644"}

    - name: Write a file that no service reads
      ansible.builtin.copy: {content: "{{ greeting }}", dest: /etc/greeting, mode: "0644"}

    - name: Download tool
      ansible.builtin.get_url:
        url: "{{ mirror }}{{ tool_version }}"
        checksum: "sha256:{{ ('#!/bin/sh\n# ' ~ tool_version ~ '\nexec sleep infinity\n') | hash('sha256') }}"
        dest: /var/cache/tool-{{ tool_version }}
        mode: "0644"

    - name: Install tool
      ansible.builtin.copy: {src: "/var/cache/tool-{{ tool_version }}", remote_src: true, dest: /usr/local/bin/tool, mode: "0755"}
      notify: Restart tool

    - name: Configure queue
      ansible.builtin.copy: {content: "{{ queue_size }}", dest: /etc/queue.conf, mode: "0644"}
      register: queue_config

    - name: Restart queue, by a condition
      ansible.builtin.systemd: {name: queue, state: restarted}
      when: queue_config is changed

    - name: Start the services
      ansible.builtin.systemd: {name: "{{ item }}", state: started, enabled: true}
      loop: [web, sidecar, queue, cache, tool]

  handlers:
    - name: Check web
      ansible.builtin.command: test -s /etc/web.conf
      notify: Restart web

    - name: Restart web
      ansible.builtin.systemd: {name: web, state: restarted}

    - name: Restart tool
      ansible.builtin.command: systemctl restart tool
