apiVersion: v1
kind: Namespace
metadata:
  name: polyseme
  labels:
    pod-security.kubernetes.io/enforce: restricted
