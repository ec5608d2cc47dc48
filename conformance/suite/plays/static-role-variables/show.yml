- shell: echo "show {{ chosen }} {{ own }}" {{ log }}
  vars: {own: task}
