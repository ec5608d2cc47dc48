---
containerd_pinned_checksums:
  containerd-static-2.1.9-linux-amd64: sha256:d52dec99dd13e63c6a24f292936c15f929ad826be1ce39d7a77a3d840b1a2299
  containerd-static-2.1.9-linux-arm64: sha256:f0e77d2bd29c6a4a463c593b3e9e39ce31b830ff572aba98ea544aa3b8f08be7
  containerd-static-2.2.7-linux-amd64: sha256:a1df5b5398fe9002c0217de7959bb5642e8deb5be965dcfef4c012ee90c09561
  containerd-static-2.2.7-linux-arm64: sha256:5b1861b40bfdaa9078bb726eb192a8ec4c2667504b8e87c981189cfe2441bc9d
  containerd-static-2.3.4-linux-amd64: sha256:1d0eccd52471ab75e8d4645b538f73dc635f905cd2be776366eb1036a0089595
  containerd-static-2.3.4-linux-arm64: sha256:ad21f456a69bca9c183a8bde892a7576d5d09ae88b3e376a47bde4a886037ab3
  runc-1.4.3-amd64: sha256:f6ae8efc0fa40079e1475e97cbe9d1bd3f106a28d6af78a11d9f1bd565515e60
  runc-1.4.3-arm64: sha256:633301e2e32f8a5ad54031aab4901eb00308bec677dd15faa2751e8f9dab5ca4

containerd_release: containerd-static-{{ containerd_version }}-linux-{{ kubernetes_arch }}
containerd_runc_release: runc-{{ containerd_runc_version }}-{{ kubernetes_arch }}
containerd_archive: /var/cache/containerd/{{ containerd_release }}.tar.gz
containerd_unpacked_mark: .containerd-{{ (containerd_checksum | hash('sha256'))[:8] }}

containerd_registry:
  config_path: /etc/containerd/certs.d
containerd_runtimes:
  runtimes:
    runc:
      runtime_type: io.containerd.runc.v2
      options: "{{ {'SystemdCgroup': kubernetes_cgroup_driver == 'systemd'} | combine(containerd_runc_options) }}"

# containerd 2 splits the CRI plugin's settings between two tables.
containerd_layouts:
  "1":
    version: 2
    plugins:
      io.containerd.grpc.v1.cri: >-
        {{ {'containerd': containerd_runtimes, 'registry': containerd_registry, 'sandbox_image': kubernetes_pause_image}
           | combine(containerd_cri_config, recursive=true) }}
  "2":
    version: 3
    plugins:
      io.containerd.cri.v1.runtime: "{{ {'containerd': containerd_runtimes} | combine(containerd_cri_config, recursive=true) }}"
      io.containerd.cri.v1.images:
        registry: "{{ containerd_registry }}"
        pinned_images:
          sandbox: "{{ kubernetes_pause_image }}"
containerd_major: "{{ (containerd_version | string).split('.')[0] }}"
