slots: 4
rolec_cidr: 10.0.0.0/16
