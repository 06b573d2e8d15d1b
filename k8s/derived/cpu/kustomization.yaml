# An overlay lists this folder under `transformers`, which Kustomize runs after its patches.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [fingerprint.yaml, jobs-pool.yaml]
