# KubeRay ignores a change to replica counts or tolerations alone. A copy of the cluster's
# configuration decides the hash in this ConfigMap's name, and KubeRay does see that name change.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: fingerprint
replacements:
  - source: {kind: RayService, fieldPath: spec.rayClusterConfig}
    targets:
      - select: {name: cluster-fingerprint}
        fieldPaths: [data.configuration]
        options: {create: true}
