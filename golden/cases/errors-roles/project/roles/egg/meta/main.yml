dependencies: [hen]
