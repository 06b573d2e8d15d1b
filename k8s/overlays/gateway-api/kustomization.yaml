# This example opens the cpu overlay to the outside, through TLS.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: polyseme
resources: [../cpu, routes.yaml]
transformers: [../../derived/cpu]
