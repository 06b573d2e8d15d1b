apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  - name: polyseme
    # Where you pushed the image.
    newName: registry.example.com/polyseme
    newTag: cpu
