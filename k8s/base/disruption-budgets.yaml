apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: polyseme-gateway
spec:
  minAvailable: 1
  selector:
    matchLabels: {polyseme/role: gateway}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: polyseme-services
spec:
  minAvailable: 1
  selector:
    matchLabels: {polyseme/role: services}
