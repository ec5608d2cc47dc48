plugin_routing:
  modules:
    old: {tombstone: {warning_text: Use acme.tools.firewall instead.}}
