---
warnings:
  - name: default-version
    unset: kubernetes_version
    message: the project sets no kubernetes_version, so it stays on Kubernetes {{ kubernetes_minor }}, which is past its end of life
    hint: >-
      write "kubernetes_version: {{ kubernetes_version }}" in group_vars/all.yml, and then upgrade one minor release at a time;
      the newest that is pinned is {{ kubernetes_pinned_versions | last }}
