---
argument_specs:
  main:
    short_description: The Kubernetes client
    description:
      - Installs kubectl for the roles that ask the API from a node.
    options:
      kubectl_url:
        type: str
        description: The kubectl binary. By default in kubernetes_download_url.
