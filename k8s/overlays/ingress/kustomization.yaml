# An example: the cpu overlay, open to the outside through TLS.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: polyseme
resources: [../cpu, ingress.yaml]
