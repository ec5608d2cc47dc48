---
images: ["{{ kubernetes_pause_image }}"]
