# KubeRay's own Service, polyseme-serve-svc, would also reach pods that have no gateway.
apiVersion: v1
kind: Service
metadata:
  name: polyseme-http
spec:
  selector: {polyseme/role: gateway}
  ports:
    - {name: http, port: 8000, targetPort: serve, appProtocol: http}
---
apiVersion: v1
kind: Service
metadata:
  name: polyseme-grpc
spec:
  selector: {polyseme/role: gateway}
  ports:
    - {name: grpc, port: 9000, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
# The address of each gateway, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: polyseme-gateways
spec:
  clusterIP: None
  selector: {polyseme/role: gateway}
  ports:
    - {name: http, port: 8000, targetPort: serve}
