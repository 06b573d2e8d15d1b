# The annotations are NGINX's. The Secret polyseme-tls must hold a certificate for both hosts.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: polyseme-http
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 5m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "900"
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [polyseme.example.com], secretName: polyseme-tls}
  rules:
    - host: polyseme.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: polyseme-http, port: {name: http}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: polyseme-grpc
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: 5m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "900"
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [grpc.polyseme.example.com], secretName: polyseme-tls}
  rules:
    - host: grpc.polyseme.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: polyseme-grpc, port: {name: grpc}}
