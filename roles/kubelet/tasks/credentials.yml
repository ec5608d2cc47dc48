---
- name: Write the certificates
  ansible.builtin.copy:
    src: secrets/kubernetes/{{ item }}
    dest: "{{ kubelet_dir }}/{{ item | basename }}"
    mode: "{{ '0600' if item.endswith('.key') else '0644' }}"
  loop: [ca.crt, "{{ inventory_hostname }}/kubelet.crt", "{{ inventory_hostname }}/kubelet.key"]
  notify: Restart kubelet

- name: Write the kubeconfig
  ansible.builtin.template:
    src: kubelet.conf.j2
    dest: /etc/kubernetes/kubelet.conf
    mode: "0600"
  notify: Restart kubelet
