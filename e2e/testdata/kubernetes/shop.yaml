# A Service that can lose a node, and a client on each worker. The test fills in the image.
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  clusterIP: 10.96.0.80
  selector: {app: shop}
  ports: [{port: 80}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: shop}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: shop}}}
      containers:
        - name: shop
          image: IMAGE
          # It answers on for a while, until every kube-proxy has heard that it is leaving.
          command: [sh, -c, "echo hello >/dev/shm/index.html; trap 'sleep 10; exit' TERM; httpd -f -h /dev/shm & wait"]
          readinessProbe: {httpGet: {port: 80}, periodSeconds: 2, timeoutSeconds: 10}
---
# A drain leaves the pods of a DaemonSet.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: customer}
spec:
  selector: {matchLabels: {app: customer}}
  template:
    metadata:
      labels: {app: customer}
    spec:
      volumes: [{name: log, hostPath: {path: /var/log/customer, type: DirectoryOrCreate}}]
      containers:
        - name: customer
          image: IMAGE
          volumeMounts: [{name: log, mountPath: /log}]
          command: [sh, -c, 'while sleep 0.5; do echo "$(date +%T) $(wget -T 10 -qO- http://10.96.0.80 2>&1)" >>/log/answers; done']
