# In the checkout: docker compose -f deploy/compose.yaml up --build -d
# Grafana is then at http://127.0.0.1:3000. To use a real model, copy .env.example to .env.
name: trseceval

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # It rotates.

x-trseceval: &trseceval
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true

services:
  gateway:
    <<: *trseceval
    command: [serve, --config, /etc/trseceval/trseceval.toml]
    environment:
      TRSECEVAL_UPSTREAM: ${TRSECEVAL_UPSTREAM:-http://practice:8000/v1}
      TRSECEVAL_MODE: ${TRSECEVAL_MODE:-}
      TRSECEVAL_UPSTREAM_KEY: ${TRSECEVAL_UPSTREAM_KEY:-}
      TRSECEVAL_GATEWAY_KEYS: ${TRSECEVAL_GATEWAY_KEYS:-}
    ports: ["127.0.0.1:8080:8080"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      - ./compose:/etc/trseceval:ro
      - state:/var/lib/trseceval # The secret and the admin token are created here at the first start.
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 9464); c.request('GET', '/readyz'); assert c.getresponse().status == 200"]
      interval: 10s
      timeout: 5s
      start_period: 60s
    stop_grace_period: 130s # timeouts.drain is 120 s.
    depends_on: [practice]

  practice:
    <<: *trseceval
    entrypoint: [python, -m, eval.practice, --host, 0.0.0.0, --port, "8000"]

  # Invented customers, so that the dashboards fill. It exits at once when an upstream is set.
  traffic:
    <<: *trseceval
    entrypoint: [python, /etc/trseceval/traffic.py, "http://gateway:8080/v1"]
    restart: on-failure
    environment:
      TRSECEVAL_UPSTREAM: ${TRSECEVAL_UPSTREAM:-}
    volumes: ["./compose:/etc/trseceval:ro"]
    depends_on:
      gateway: {condition: service_healthy}

  replay:
    <<: *trseceval
    entrypoint: [sh, /etc/trseceval/replay.sh, --gateway, "http://gateway:8080/v1", --config, /etc/trseceval/trseceval.toml]
    restart: on-failure
    environment:
      TRSECEVAL_UPSTREAM: ${TRSECEVAL_UPSTREAM:-}
      TRSECEVAL_REPLAY_MODEL: ${TRSECEVAL_REPLAY_MODEL:-}
      TRSECEVAL_API_KEY: ${TRSECEVAL_API_KEY:-}
      REPLAY_EVERY_SECONDS: ${REPLAY_EVERY_SECONDS:-86400}
    working_dir: /var/lib/trseceval-runs
    volumes:
      - ./compose:/etc/trseceval:ro
      - state:/var/lib/trseceval:ro # For the admin token.
      - runs:/var/lib/trseceval-runs
    depends_on:
      gateway: {condition: service_healthy}

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/compose.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.2.0
    environment:
      # There is no account, and so no password: whoever reaches the loopback port may look, and change nothing.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/live.json
      # Each of these would call out to the internet.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_SNAPSHOTS_EXTERNAL_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]

volumes:
  state:
  runs:
  prometheus:
  grafana:
