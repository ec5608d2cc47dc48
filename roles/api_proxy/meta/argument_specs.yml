---
argument_specs:
  main:
    short_description: A way to every API server, for a cluster with no load balancer
    description:
      - Runs haproxy on 127.0.0.1:6443, in front of the API servers that are ready. They listen on 6442.
      - Give it to every node, the control planes too, and set kubernetes_api_endpoint to 127.0.0.1:6443 for all hosts.
    options:
      api_proxy_servers:
        type: list
        elements: str
        description: The addresses of the API servers. By default those of the control plane's group.
      api_proxy_from_image:
        type: bool
        description: Whether containerd runs haproxy from an image, instead of installing a package. By default true on Flatcar and Fedora CoreOS.
      api_proxy_image:
        type: str
        description: The image's full name, with its registry. Add @sha256:DIGEST to pin its content.
