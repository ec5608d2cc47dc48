secrets:
  - {ca: web/ca}
