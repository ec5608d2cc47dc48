certificates:
  - {renew: no path}
  - {path: /etc/a.crt, renw: misspelt}
