# The Serve application. Kubernetes embeds this file in its RayService, and `polyseme serve` reads
# it too, but keeps everything on one machine.
proxy_location: EveryNode
http_options:
  host: 0.0.0.0
  port: 8000
logging_config:
  log_level: WARNING
  enable_access_log: false
applications:
  - name: polyseme
    route_prefix: /
    import_path: polyseme_services.gateway.app:application
    args:
      grpc: {host: 0.0.0.0, port: 9000}
    deployments:
      # One for each pod of the gateway group. Serve does not see its gRPC calls, so it cannot scale it.
      - name: gateway
        num_replicas: 2
        ray_actor_options: {num_cpus: 0, resources: {gateway: 1}}
        max_ongoing_requests: 1000
        max_queued_requests: 1000
        backpressure_config: {status_code: 429, retry_after_s: 1}
        health_check_period_s: 2
        graceful_shutdown_wait_loop_s: 0.2
      - &service
        name: polysemy
        # Ray's CPUs count the jobs that may run at once, so replicas take a resource of their own.
        ray_actor_options: {num_cpus: 0, resources: {service: 1}}
        max_ongoing_requests: 256
        health_check_period_s: 2
        graceful_shutdown_wait_loop_s: 0.2
        autoscaling_config: {min_replicas: 2, max_replicas: 12, target_ongoing_requests: 2}
      # Costly questions about senses, the store's calls, and the start of pipelines.
      - <<: *service
        name: heavy
        max_ongoing_requests: 1024
        autoscaling_config: {min_replicas: 2, max_replicas: 6, target_ongoing_requests: 2}
      # The calls that can run a transformer. A replica uses all its pod's cores, so a pod has one.
      - <<: *service
        name: encoders
        ray_actor_options: {num_cpus: 0, resources: {encoder: 1}}
        max_ongoing_requests: 768
        autoscaling_config: {min_replicas: 2, max_replicas: 6, target_ongoing_requests: 8}
      - <<: *service
        name: index
        autoscaling_config: {min_replicas: 1, max_replicas: 8, target_ongoing_requests: 2}
      - <<: *service
        name: topology
        autoscaling_config: {min_replicas: 1, max_replicas: 8, target_ongoing_requests: 2}
      - <<: *service
        name: dimension
        autoscaling_config: {min_replicas: 1, max_replicas: 8, target_ongoing_requests: 2}
      - <<: *service
        name: corpus
        autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 2}
      - <<: *service
        name: clustering
        autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 2}
      - <<: *service
        name: training
        autoscaling_config: {min_replicas: 1, max_replicas: 2, target_ongoing_requests: 8}
