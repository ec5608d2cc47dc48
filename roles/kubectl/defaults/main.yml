---
# meta/argument_specs.yml describes each variable.

kubectl_url: "{{ kubernetes_download_url }}/kubectl"
