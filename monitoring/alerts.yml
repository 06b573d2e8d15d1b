# Every gateway reports the same services, jobs and store, hence `max`.
groups:
  - name: polyseme
    rules:
      - alert: PolysemeDown
        expr: absent(up{job="polyseme"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway answers Prometheus.
      - alert: PolysemeServiceDown
        expr: max by (service) (polyseme_replicas) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.service }} service has no replica that answers.
      - alert: PolysemeFailing
        expr: >
          sum(rate(polyseme_requests_total{reason=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
          / sum(rate(polyseme_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of the calls fail through no fault of their callers.
      - alert: PolysemeOverloaded
        expr: sum by (method) (rate(polyseme_requests_total{reason="OVERLOADED"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Calls of {{ $labels.method }} are being refused. Allow more replicas or nodes.
      - alert: PolysemeSlow
        expr: >
          histogram_quantile(0.99, sum by (le)
          (rate(polyseme_request_duration_seconds_bucket{method="PredictPolysemy"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One prediction in a hundred takes over half a second.
      - alert: PolysemeJobsFailed
        expr: max by (kind) (polyseme_jobs{state="failed"}) >= 3
        labels: {severity: warning}
        annotations:
          summary: Several jobs of {{ $labels.kind }} failed in the last hour. See `polyseme jobs`.
      - alert: PolysemeJobsWaiting
        expr: max(polyseme_jobs{state="waiting"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Jobs have been waiting for cores or GPUs for an hour.
      - alert: PolysemeStoreFilling
        expr: max(polyseme_store_free_bytes / polyseme_store_size_bytes) < 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Under a tenth of the store's disk is free.
