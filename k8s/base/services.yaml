# Clients use these two names for KubeRay's Service, which alone follows the active cluster.
# Their selectors and ports serve `kubectl port-forward`, and route no other traffic.
apiVersion: v1
kind: Service
metadata:
  name: polyseme-http
spec:
  type: ExternalName
  externalName: polyseme-serve-svc.polyseme.svc.cluster.local
  selector: {polyseme/role: gateway}
  ports:
    - {name: http, port: 8000, targetPort: gateway-http}
---
apiVersion: v1
kind: Service
metadata:
  name: polyseme-grpc
spec:
  type: ExternalName
  externalName: polyseme-serve-svc.polyseme.svc.cluster.local
  selector: {polyseme/role: gateway}
  ports:
    - {name: grpc, port: 9000, targetPort: gateway-grpc}
---
# Prometheus finds the address of each gateway here, in both clusters during an upgrade.
apiVersion: v1
kind: Service
metadata:
  name: polyseme-gateways
spec:
  clusterIP: None
  selector: {polyseme/role: gateway}
  ports:
    - {name: http, port: 8000}
