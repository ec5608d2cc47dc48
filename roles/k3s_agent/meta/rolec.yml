---
secrets:
  - token: k3s/token
    when: not k3s_agent_token
certificates:
  - path: "{{ k3s_agent_config['data-dir'] | default('/var/lib/rancher/k3s') }}/agent/*.crt"
    renew: restart k3s-agent, which fetches new ones; a CA must first be renewed on the servers
