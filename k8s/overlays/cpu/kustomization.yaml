apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  - name: polyseme
    # Where you pushed the image. Each build needs a new tag, or pods would run different code.
    newName: registry.example.com/polyseme
    newTag: 0.1.0-cpu
transformers: [../../derived/cpu]
