after: [early]
