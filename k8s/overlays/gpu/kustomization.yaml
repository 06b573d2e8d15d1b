apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  # All pods run it, since a job is planned by one and run by another.
  - name: polyseme
    # Where you pushed the image. Each build needs a new tag, or pods would run different code.
    newName: registry.example.com/polyseme
    newTag: 0.1.0-cuda
patches:
  - path: gpu-group.yaml
    target: {kind: RayService}
transformers: [../../derived/gpu]
