packages: [t-declared]
