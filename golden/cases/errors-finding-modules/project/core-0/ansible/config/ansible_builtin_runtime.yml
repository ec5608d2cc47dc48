plugin_routing:
  modules:
    ufw: {redirect: community.general.ufw}
