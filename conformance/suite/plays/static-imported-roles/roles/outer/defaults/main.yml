winner: outer
