---
preload: true
