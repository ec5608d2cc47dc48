---
# The module systemd would add its masking to every member's user-data.
- name: See whether the agent that reboots must be {{ 'started' if auto_reboot_enabled | bool else 'stopped' }}
  ansible.builtin.shell: systemctl show -p LoadState -p ActiveState {{ item }} | grep -Eqx {{ auto_reboot_unwanted | quote }}
  loop: "{{ auto_reboot_agents }}"
  register: auto_reboot_probes
  failed_when: false
  changed_when: auto_reboot_probes.rc == 0
  check_mode: false

# Not a handler: the agent must not reboot while the cluster forms.
- name: "{{ 'Unmask and start the agent' if auto_reboot_enabled | bool else 'Mask and stop the agent' }}"
  ansible.builtin.shell: >-
    {% if auto_reboot_enabled | bool %}systemctl unmask {{ item.item }} && systemctl start --no-block
    {%- else %}systemctl mask --now{% endif %} {{ item.item }}
  loop: "{{ auto_reboot_probes.results }}"
  loop_control:
    label: "{{ item.item }}"
  when: item.rc == 0
