- shell: sleep 0.3; cat {{ root }}/$NODE/state
  delegate_to: one
  register: asked
  changed_when: false
