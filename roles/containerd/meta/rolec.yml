---
programs: [curl]
images: ["{{ kubernetes_pause_image }}"]
