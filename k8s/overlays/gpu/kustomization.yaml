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
configMapGenerator:
  - name: polyseme-settings
    namespace: polyseme
    behavior: merge
    literals:
      # The group at its largest. Ray knows nothing of nodes that have not started.
      - 'POLYSEME_GPU_POOL={"nodes": 4, "gpus": 1, "cores": 4, "gib": 32}'
