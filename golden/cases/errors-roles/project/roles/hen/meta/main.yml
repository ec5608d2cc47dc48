dependencies: [egg]
