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
secretGenerator:
  # `make keys` writes the file.
  - name: polyseme-keys
    envs: [keys.env]
    options: {disableNameSuffixHash: true}
configMapGenerator:
  - name: polyseme-settings
    # Ray keeps its processes' output in files. This is the container's own.
    literals: [POLYSEME_LOG=/proc/1/fd/2]
    options: {disableNameSuffixHash: true}
replacements:
  - source: {kind: ConfigMap, name: serve-config, fieldPath: "data.[serve.yaml]"}
    targets:
      - select: {kind: RayService}
        fieldPaths: [spec.serveConfigV2]
