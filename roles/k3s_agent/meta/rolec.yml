---
secrets:
  - token: k3s/token
    when: not k3s_agent_token
