# The deployment `encoders` leaves the services' pods, for pods like those of the gpu group.
- {op: remove, path: /spec/rayClusterConfig/workerGroupSpecs/1/resources/encoder}
- op: copy
  from: /spec/rayClusterConfig/workerGroupSpecs/3
  path: /spec/rayClusterConfig/workerGroupSpecs/4
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/4/groupName, value: encoders}
# A pod holds one replica, so these are the numbers in serve.yaml.
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/4/replicas, value: 2}
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/4/minReplicas, value: 2}
- {op: replace, path: /spec/rayClusterConfig/workerGroupSpecs/4/maxReplicas, value: 6}
# Ray is told of no core and no GPU here, so that it gives neither to a job.
- op: add
  path: /spec/rayClusterConfig/workerGroupSpecs/4/resources
  value: {CPU: "0", GPU: "0", encoder: "1"}
- {op: remove, path: /spec/rayClusterConfig/workerGroupSpecs/4/labels}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/4/template/metadata
  value: {labels: {polyseme/role: services}}
- op: replace
  path: /spec/rayClusterConfig/workerGroupSpecs/4/template/spec/containers/0/resources
  value:
    requests: {cpu: "2", memory: 8Gi, nvidia.com/gpu: "1"}
    limits: {cpu: "4", memory: 8Gi, nvidia.com/gpu: "1"}
