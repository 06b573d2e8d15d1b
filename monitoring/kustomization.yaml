apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: polyseme-prometheus
    files: [prometheus.yml, alerts.yml]
  - name: polyseme-dashboard
    files: [dashboard.json]
    options:
      disableNameSuffixHash: true
      # The label by which Grafana's sidecar finds dashboards.
      labels: {grafana_dashboard: "1"}
