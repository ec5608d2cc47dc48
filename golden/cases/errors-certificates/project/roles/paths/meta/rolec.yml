certificates:
  - tls/a.crt
  - /etc/tls/**/a.crt
  - "{{ nowhere }}/a.crt"
  - {path: unused, when: false}
