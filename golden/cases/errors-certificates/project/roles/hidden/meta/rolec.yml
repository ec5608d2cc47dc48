certificates:
  - "/srv/{{ lookup('file', 'secrets/tenant') }}/a.crt"
