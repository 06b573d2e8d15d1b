# Kustomize reads no file outside a base, so this folder is one. k8s/base takes the file from it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: serve-config
    files: [serve.yaml]
    options:
      disableNameSuffixHash: true
      annotations: {config.kubernetes.io/local-config: "true"}
