r_default: rd
