# For Compose and Kubernetes alike: in both, polyseme-gateways names the address of every gateway.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: polyseme
    authorization:
      credentials_file: /run/secrets/metrics-key
    dns_sd_configs:
      - {names: [polyseme-gateways], type: A, port: 8000}
