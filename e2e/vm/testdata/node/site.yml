---
- hosts: vm
  become: true
  gather_facts: false
  roles: [containerd, kubelet]
  tasks:
    - name: Write to the snippet's disk
      copy: {dest: /var/lib/data/note, content: from a task, mode: "0644"}

    - name: Run a pod
      copy:
        dest: /etc/kubernetes/manifests/web.yaml
        mode: "0600"
        content: |
          apiVersion: v1
          kind: Pod
          metadata: {name: web}
          spec:
            hostNetwork: true
            containers:
              - name: web
                image: {{ pod_image }}
                command: [httpd, -f, -p, "8080", -h, /etc]
                resources: {limits: {memory: 64Mi}}
