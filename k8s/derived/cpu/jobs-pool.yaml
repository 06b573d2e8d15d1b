# Ray knows nothing of pods that have not started, so POLYSEME_JOBS_POOL describes the jobs group
# at its largest. Each figure replaces one of the quoted zeros in the base's template.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: jobs-pool
replacements:
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=jobs].maxReplicas
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.jobs], options: {delimiter: '"', index: 3}}
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=jobs].template.spec.containers.0.resources.limits.cpu
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.jobs], options: {delimiter: '"', index: 7}}
  - source:
      kind: RayService
      fieldPath: spec.rayClusterConfig.workerGroupSpecs.[groupName=jobs].template.spec.containers.0.resources.limits.memory
    targets:
      - {select: {name: pool-templates}, fieldPaths: [data.jobs], options: {delimiter: '"', index: 11}}
  - source: {name: pool-templates, fieldPath: data.jobs}
    targets:
      - select: {name: polyseme-settings}
        fieldPaths: [data.POLYSEME_JOBS_POOL]
        options: {create: true}
