# The test fills in the words in capitals.
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {not-a-template: "{{ undefined }}"}
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  nodeSelector: {kubernetes.io/hostname: SERVER_NODE}
  tolerations: [{operator: Exists}]
  containers:
    - name: web
      image: IMAGE
      command: [sh, -c, "echo hello >/dev/shm/index.html; exec httpd -f -vv -h /dev/shm"]
---
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  nodeSelector: {kubernetes.io/hostname: CLIENT_NODE}
  tolerations: [{operator: Exists}]
  containers:
    - name: client
      image: IMAGE
      command: [sleep, "999999"]
---
# This is refused until the definition below is established.
apiVersion: lab.example/v1
kind: Widget
metadata: {name: first}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.lab.example}
spec:
  group: lab.example
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
