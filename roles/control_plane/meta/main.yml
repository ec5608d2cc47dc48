---
dependencies: [auto_reboot, kubectl]
