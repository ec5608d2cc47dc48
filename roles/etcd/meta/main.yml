---
dependencies: [auto_reboot]
