apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The image is the one that ../gpu names.
resources: [../gpu]
patches:
  - path: encoders-group.yaml
    target: {kind: RayService}
transformers: [../../derived/gpu]
