rolec_certificates:
  - /etc/tls/*.pem
  - a.crt
  - {path: /etc/a.crt}
