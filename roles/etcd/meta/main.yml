---
dependencies: [auto_reboot, founding]
