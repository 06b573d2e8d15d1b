# From the top of a clone:
#   make keys && docker compose -f docker/compose.yaml up --build
name: polyseme

services:
  gateway:
    image: polyseme:cpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      POLYSEME_API_KEY: ${POLYSEME_API_KEY:?Run make keys}
      POLYSEME_METRICS_KEY: ${POLYSEME_METRICS_KEY:?Run make keys}
      POLYSEME_READ_KEYS: ${POLYSEME_READ_KEYS:-}
      POLYSEME_WRITE_KEYS: ${POLYSEME_WRITE_KEYS:-}
      POLYSEME_ENCODERS: ${POLYSEME_ENCODERS:-}
      POLYSEME_IDLE_SECONDS: ${POLYSEME_IDLE_SECONDS:-}
    # Without TLS, keys must not cross a network.
    ports: ["127.0.0.1:8000:8000", "127.0.0.1:9000:9000"]
    volumes: ["store:/store"]
    networks:
      default:
        aliases: [polyseme-gateways]
    init: true
    shm_size: 256m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m
    logging:
      driver: local

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ../monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    secrets: [metrics-key]
    restart: unless-stopped

secrets:
  metrics-key:
    environment: POLYSEME_METRICS_KEY

volumes:
  store:
  metrics:
