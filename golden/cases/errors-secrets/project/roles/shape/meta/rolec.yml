secrets:
  - {name: x}
  - {ca: ca, sans: [a]}
  - {certificate: web, isuer: ca}
  - {certificate: web, issuer: ca}
  - {certificate: web, issuer: ca, common_name: web, usage: client, kubeconfig: {cluster: web}}
warnings:
  - {name: short}
