# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: nothing fires while all is well
    interval: 1m
    input_series:
      - {series: 'up{job="polyseme",instance="a"}', values: 1x70}
      - {series: 'up{job="polyseme",instance="b"}', values: 0x70}
      - {series: 'polyseme_replicas{service="index"}', values: 1x70}
      - {series: 'polyseme_requests_total{reason="OK"}', values: 0+100x70}
      - {series: 'polyseme_requests_total{reason="UNKNOWN_WORD"}', values: 0+100x70}
      - {series: 'polyseme_jobs{state="running"}', values: 5x70}
      - {series: polyseme_store_free_bytes, values: 50x70}
      - {series: polyseme_store_size_bytes, values: 100x70}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 65m, exp_samples: []}
  - name: all eight fire when all is wrong
    interval: 1m
    input_series:
      - {series: 'up{job="polyseme"}', values: 0x70}
      - {series: 'polyseme_replicas{service="index"}', values: 0x70}
      - {series: 'polyseme_requests_total{reason="INTERNAL"}', values: 0+10x70}
      - {series: 'polyseme_requests_total{reason="OVERLOADED"}', values: 0+100x70}
      - {series: 'polyseme_request_duration_seconds_bucket{method="PredictPolysemy",le="0.5"}', values: 0+5x70}
      - {series: 'polyseme_request_duration_seconds_bucket{method="PredictPolysemy",le="1.0"}', values: 0+9x70}
      - {series: 'polyseme_request_duration_seconds_bucket{method="PredictPolysemy",le="+Inf"}', values: 0+9x70}
      - {series: 'polyseme_jobs{state="failed"}', values: 3x70}
      - {series: 'polyseme_jobs{state="waiting"}', values: 1x70}
      - {series: polyseme_store_free_bytes, values: 5x70}
      - {series: polyseme_store_size_bytes, values: 100x70}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples: [{labels: "{}", value: 8}]
