apiVersion: ray.io/v1
kind: RayService
metadata:
  name: polyseme
spec:
  serveConfigV2: Kustomize puts the gateway's config/serve.yaml here.
  excludeHeadPodFromServeSvc: true
  # After an upgrade, the old cluster has six hours to finish its jobs.
  rayClusterDeletionDelaySeconds: 21600
  # KubeRay points this Service at all the workers of the active cluster. A target port that is
  # given by name leaves out the pods without that name, and only the gateways' pods have these.
  serveService:
    metadata: {name: polyseme-serve-svc}
    spec:
      ports:
        - {name: serve-http, port: 8000, targetPort: gateway-http, appProtocol: http}
        - {name: serve-grpc, port: 9000, targetPort: gateway-grpc, appProtocol: kubernetes.io/h2c}
  rayClusterConfig:
    # k8s/derived makes this name change with every part of rayClusterConfig.
    headServiceAnnotations: {fingerprint: cluster-fingerprint}
    rayVersion: 2.61.0
    # KubeRay makes a token, which each of Ray's ports then asks for.
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
      idleTimeoutSeconds: 300
      securityContext: &unprivileged
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}

    # Runs Ray itself, and keeps the jobs.
    headGroupSpec:
      resources: {CPU: "0"}
      template:
        metadata:
          labels: {polyseme/role: head}
          annotations: &not-for-eviction
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        spec:
          securityContext: &user
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          volumes: &volumes
            - name: store
              persistentVolumeClaim: {claimName: polyseme-store}
          containers:
            - name: ray
              image: polyseme
              securityContext: *unprivileged
              envFrom: &settings
                - configMapRef: {name: polyseme-settings}
              volumeMounts: &mounts
                - {name: store, mountPath: /store}
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                # KubeRay keeps only those ports of serveService whose names are also here.
                - {name: serve-http, containerPort: 8000}
                - {name: serve-grpc, containerPort: 9000}
              resources:
                requests: {cpu: "1", memory: 4Gi}
                limits: {cpu: "2", memory: 4Gi}
              readinessProbe:
                httpGet: {path: /api/gcs_healthz, port: 8265}
                periodSeconds: 5
                timeoutSeconds: 5
              livenessProbe: &raylet-lives
                httpGet: {path: /api/local_raylet_healthz, port: 52365}
                initialDelaySeconds: 60
                timeoutSeconds: 5
                failureThreshold: 12

    workerGroupSpecs:
      # One gateway in each pod, so as many as serve.yaml's num_replicas. Only these hold the keys.
      - groupName: gateway
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        resources: {CPU: "0", gateway: "1"}
        template:
          metadata:
            labels: {polyseme/role: gateway}
          spec:
            automountServiceAccountToken: false
            securityContext: *user
            volumes: *volumes
            topologySpreadConstraints:
              - maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
                labelSelector:
                  matchLabels: {polyseme/role: gateway}
            containers:
              - name: ray
                image: polyseme
                securityContext: *unprivileged
                envFrom:
                  - configMapRef: {name: polyseme-settings}
                  - secretRef: {name: polyseme-keys}
                volumeMounts: *mounts
                ports:
                  - {name: gateway-http, containerPort: 8000}
                  - {name: gateway-grpc, containerPort: 9000}
                resources:
                  requests: {cpu: "1", memory: 3Gi}
                  limits: {cpu: "2", memory: 3Gi}
                readinessProbe:
                  grpc: {port: 9000}
                  periodSeconds: 2
                  timeoutSeconds: 2
                livenessProbe: *raylet-lives

      # The seven services and `heavy`, at up to eight replicas in a pod, and one of `encoders`.
      - groupName: services
        replicas: 2
        minReplicas: 2
        maxReplicas: 7
        resources: {CPU: "0", service: "8", encoder: "1"}
        template:
          metadata:
            labels: {polyseme/role: services}
          spec:
            automountServiceAccountToken: false
            securityContext: *user
            volumes: *volumes
            containers:
              - name: ray
                image: polyseme
                securityContext: *unprivileged
                envFrom: *settings
                volumeMounts: *mounts
                resources:
                  requests: {cpu: "2", memory: 8Gi}
                  limits: {cpu: "4", memory: 8Gi}
                readinessProbe: &raylet-is-ready
                  httpGet: {path: /api/local_raylet_healthz, port: 52365}
                  timeoutSeconds: 5
                livenessProbe: *raylet-lives

      # Jobs, their tasks, and training on the CPU.
      - groupName: jobs
        replicas: 1
        minReplicas: 1
        maxReplicas: 4
        labels: {polyseme-pool: jobs}
        template:
          metadata:
            labels: {polyseme/role: jobs}
            annotations: *not-for-eviction
          spec:
            automountServiceAccountToken: false
            securityContext: *user
            volumes: *volumes
            containers:
              - name: ray
                image: polyseme
                securityContext: *unprivileged
                envFrom: *settings
                volumeMounts: *mounts
                resources:
                  requests: {cpu: "4", memory: 16Gi}
                  limits: {cpu: "4", memory: 16Gi}
                readinessProbe: *raylet-is-ready
                livenessProbe: *raylet-lives
