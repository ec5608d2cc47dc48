private_default: shown
