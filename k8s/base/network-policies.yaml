# Ray's pods reach each other, and nothing else reaches any pod, except as allowed below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: polyseme-ray
spec:
  podSelector:
    matchExpressions:
      - {key: polyseme/role, operator: Exists}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: polyseme/role, operator: In, values: [head, gateway, services, jobs, gpu]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: polyseme-gateway
spec:
  podSelector:
    matchLabels: {polyseme/role: gateway}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8000}, {port: 9000}]
---
# KubeRay deploys the application through the dashboard, and checks the head's proxy.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: polyseme-operator
spec:
  podSelector:
    matchLabels: {polyseme/role: head}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/component: kuberay-operator}
      ports: [{port: 8265}, {port: 8000}]
