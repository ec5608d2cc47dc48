---
dependencies: [kubernetes_common]
