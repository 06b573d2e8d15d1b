# Ray knows nothing of pods that have not started, so POLYSEME_GPU_POOL describes the gpu group
# at its largest. Each figure replaces one of the quoted zeros in the base's template.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: gpu-pool
replacements:
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=gpu].maxReplicas
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.gpu], options: {delimiter: '"', index: 3}}
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=gpu].template.spec.containers.0.resources.limits.cpu
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.gpu], options: {delimiter: '"', index: 7}}
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=gpu].template.spec.containers.0.resources.limits.memory
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.gpu], options: {delimiter: '"', index: 11}}
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=gpu].template.spec.containers.0.resources.limits.[nvidia.com/gpu]
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.gpu], options: {delimiter: '"', index: 15}}
  - source: {name: pool-templates, fieldPath: data.gpu}
    targets:
      - select: {name: polyseme-settings}
        fieldPaths: [data.POLYSEME_GPU_POOL]
        options: {create: true}
