---
# This comes first, so that a mistyped server does not stop an agent that works.
- name: Wait until the k3s server answers
  ansible.builtin.command:
    argv: ["{{ k3s_agent_bin_dir }}/k3s-agent-wait", "{{ k3s_agent_server_timeout }}", "{{ k3s_agent_server.rstrip('/') }}"]
  changed_when: false
  listen: [k3s-agent changed, k3s-agent is not ready]

# Neither of these blocks, since the agent never gives up on a server that rejects it.
- name: Restart k3s-agent
  ansible.builtin.systemd:
    name: k3s-agent.service
    state: restarted
    daemon_reload: true
    no_block: true
  listen: k3s-agent changed

- name: Start k3s-agent
  ansible.builtin.systemd:
    name: k3s-agent.service
    state: started
    no_block: true
  listen: k3s-agent is not ready

- name: Wait until k3s-agent is ready
  ansible.builtin.command:
    argv: ["{{ k3s_agent_bin_dir }}/k3s-agent-wait", "{{ k3s_agent_ready_timeout }}"]
  changed_when: false
  listen: [k3s-agent changed, k3s-agent is not ready]
