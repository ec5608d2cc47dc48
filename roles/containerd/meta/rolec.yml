---
preload: true
images: ["{{ kubernetes_pause_image }}"]
