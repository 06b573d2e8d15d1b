# An overlay with the gpu group lists this folder in the place of ../cpu.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../cpu, gpu-pool.yaml]
