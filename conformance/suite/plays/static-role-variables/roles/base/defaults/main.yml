base_default: 1
