---
dependencies: [kubectl]
