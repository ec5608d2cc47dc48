---
# Notified by a handler below, this runs after those of all other roles. So an
# object may need a webhook in a pod on this host, and a bad one holds up no service.
- name: Apply control_plane_manifests
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-apply", user.yaml, "{{ control_plane_health_timeout }}"]
  register: control_plane_applied
  changed_when: control_plane_applied.stdout != ''

# The throttle has a rollout take one control plane at a time, even if etcd is elsewhere.
- name: Restart kube-apiserver
  throttle: 1
  ansible.builtin.systemd:
    name: kube-apiserver.service
    state: restarted
    daemon_reload: true
  notify: Await kube-apiserver

- name: Start kube-apiserver
  ansible.builtin.systemd:
    name: kube-apiserver.service
    state: started
  listen: Await kube-apiserver

- name: Wait until kube-apiserver is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-wait", kube-apiserver, "{{ control_plane_health_timeout }}"]
  changed_when: false
  listen: Await kube-apiserver

- name: Withdraw the CAs that kube-apiserver no longer trusts
  ansible.builtin.script:
    cmd: withdraw-cas.sh {{ kubernetes_bin_dir | quote }}
    executable: /bin/sh
  register: control_plane_withdrawn
  changed_when: control_plane_withdrawn.stdout | trim != ''
  vars: {rolec_boot: false}
  listen: Restart kube-apiserver

- name: Restart kube-controller-manager
  ansible.builtin.systemd:
    name: kube-controller-manager.service
    state: restarted
    daemon_reload: true
  notify: Await kube-controller-manager

- name: Start kube-controller-manager
  ansible.builtin.systemd:
    name: kube-controller-manager.service
    state: started
  listen: Await kube-controller-manager

- name: Wait until kube-controller-manager is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-wait", kube-controller-manager, "{{ control_plane_health_timeout }}"]
  changed_when: false
  listen: Await kube-controller-manager

- name: Wait until a controller manager leads
  ansible.builtin.script: await-leader.sh {{ kubernetes_bin_dir }}
  changed_when: false
  vars: {rolec_boot: false}
  listen: Restart kube-controller-manager

- name: Restart kube-scheduler
  ansible.builtin.systemd:
    name: kube-scheduler.service
    state: restarted
    daemon_reload: true
  notify: Await kube-scheduler

- name: Start kube-scheduler
  ansible.builtin.systemd:
    name: kube-scheduler.service
    state: started
  listen: Await kube-scheduler

- name: Wait until kube-scheduler is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-wait", kube-scheduler, "{{ control_plane_health_timeout }}"]
  changed_when: false
  listen: Await kube-scheduler

- name: Apply the role's manifests
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-apply", system.yaml, "{{ control_plane_health_timeout }}"]
  register: control_plane_applied
  changed_when: control_plane_applied.stdout != ''

- name: Queue control_plane_manifests
  ansible.builtin.debug:
    msg: They are applied after the other handlers.
  changed_when: true
  notify: Apply control_plane_manifests
