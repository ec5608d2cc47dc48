q_default: qd
