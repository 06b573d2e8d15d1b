# The Secret polyseme-tls must hold a certificate for both hosts.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: polyseme
spec:
  # `kubectl get gatewayclasses` lists the classes that your cluster has.
  gatewayClassName: example
  listeners:
    - name: https
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs: [{name: polyseme-tls}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: polyseme-http
spec:
  parentRefs: [{name: polyseme}]
  hostnames: [polyseme.example.com]
  rules:
    # Routes name KubeRay's Service itself, since they need not follow an ExternalName.
    - backendRefs: [{name: polyseme-serve-svc, port: 8000}]
      # Polyseme ends a call after 15 minutes, and its own error should reach the client.
      timeouts: {request: 16m}
---
# A GRPCRoute has no field for a timeout. The Service's appProtocol makes this route use HTTP/2.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: polyseme-grpc
spec:
  parentRefs: [{name: polyseme}]
  hostnames: [grpc.polyseme.example.com]
  rules:
    - backendRefs: [{name: polyseme-serve-svc, port: 9000}]
      timeouts: {request: 16m}
