chosen: plain
