chosen: two
