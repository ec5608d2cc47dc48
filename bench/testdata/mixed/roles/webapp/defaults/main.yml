webapp_name: shop
webapp_home: /srv/{{ webapp_name }}
webapp_port: 8080
webapp_domains: [shop.example.com, www.shop.example.com]
webapp_cache_mb: 128
webapp_tools: [curl, htop, jq, less, logrotate, rsync, sudo, unzip]
webapp_admins:
  - name: ada
    comment: Ada
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFkPpPtGV4kVaopfuPUR5EjN4Ma9FEojZuwUB7H+mYHg ada
  - name: bob
    comment: Bob
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE0HIxW7cckaguyLNM7BxpI2MSduS/wJqchlz2RR0/hb bob
  - name: cyd
    comment: Cyd
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFsyGgbMGwxDByXl/dbIQtTZhEJxrtju2f+sA1Suoiiu cyd
webapp_sshd:
  PermitRootLogin: "no"
  PasswordAuthentication: "no"
  X11Forwarding: "no"
  MaxAuthTries: "4"
webapp_environment:
  LOG_LEVEL: info
  CACHE_URL: memcached://127.0.0.1:11211
