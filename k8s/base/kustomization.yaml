apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: polyseme
resources:
  - namespace.yaml
  - ray-service.yaml
  - services.yaml
  - store.yaml
  - disruption-budgets.yaml
  - network-policies.yaml
  - prometheus.yaml
  - ../../monitoring
  - ../../services/polyseme_services/gateway/config
# Each name below ends in a hash of its contents, so a change makes KubeRay start new pods.
configurations: [name-references.yaml]
secretGenerator:
  # `make keys` writes the file.
  - name: polyseme-keys
    envs: [keys.env]
configMapGenerator:
  - name: polyseme-settings
    # Ray keeps its processes' output in files. This is the container's own.
    literals: [POLYSEME_LOG=/proc/1/fd/2]
  # k8s/derived works in these two, which are not sent to the cluster.
  - name: cluster-fingerprint
    literals: [cluster=]
    options: &local
      annotations: {config.kubernetes.io/local-config: "true"}
  - name: pool-templates
    literals:
      - 'jobs={"nodes": "0", "cores": "0", "memory": "0", "gpus": "0"}'
      - 'gpu={"nodes": "0", "cores": "0", "memory": "0", "gpus": "0"}'
    options: *local
replacements:
  - source: {kind: ConfigMap, name: serve-config, fieldPath: "data.[serve.yaml]"}
    targets:
      - select: {kind: RayService}
        fieldPaths: [spec.serveConfigV2]
