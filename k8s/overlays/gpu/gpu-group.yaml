# The group for jobs once more, with a GPU in each pod, and no pod until a training asks for one.
- op: copy
  from: /spec/rayClusterConfig/workerGroupSpecs/2
  path: /spec/rayClusterConfig/workerGroupSpecs/3
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/3/groupName, value: gpu}
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/3/replicas, value: 0}
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/3/minReplicas, value: 0}
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/3/maxReplicas, value: 4}
# Ray keeps all other work off the nodes with this label.
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/3/labels
  value: {polyseme-pool: gpu}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/3/template/metadata/labels
  value: {polyseme/role: gpu}
# NVIDIA's GPU Operator sets this label. A cloud's own node pools may have another.
- op: add
  path: /spec/rayClusterConfig/workerGroupSpecs/3/template/spec/nodeSelector
  value: {nvidia.com/gpu.present: "true"}
- op: add
  path: /spec/rayClusterConfig/workerGroupSpecs/3/template/spec/tolerations
  value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/3/template/spec/containers/0/resources
  value:
    requests: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "1"}
    limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "1"}
