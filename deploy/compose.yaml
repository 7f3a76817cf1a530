# The pipeline with Kafka, Prometheus and Grafana on one host. deploy/README.md shows how to give it a profile.
name: syscomb

x-syscomb: &syscomb
  image: syscomb
  environment: &environment
    SYSCOMB_BOOTSTRAP: kafka:19092
    SYSCOMB_PROFILE: ${SYSCOMB_PROFILE:-}
    SYSCOMB_LM_POOL: ${SYSCOMB_LM_POOL:-}
    SYSCOMB_LM_KEY: ${SYSCOMB_LM_KEY:-}
  volumes: ["${SYSCOMB_MODELS:-.}:/models:ro"]

x-server: &server
  <<: *syscomb
  pull_policy: never # `topics` builds the image for all
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    topics: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9400/readyz')"]
    interval: 10s
    start_period: 2m

services:
  kafka:
    image: apache/kafka:4.3.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_CONTROLLED_SHUTDOWN_ENABLE: "false" # deploy/local-kafka says why
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 10s
      start_period: 1m

  topics:
    <<: *syscomb
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [topics, create]
    depends_on:
      kafka: {condition: service_healthy}

  join:
    <<: *server
    command: [worker, join]

  combine:
    <<: *server
    command: [worker, combine]
    deploy: {replicas: 2}

  finish:
    <<: *server
    command: [worker, finish]

  lm-pool:
    <<: *server
    profiles: [lm]
    command: lm serve --host 0.0.0.0 ${SYSCOMB_LM_FILES:-/models/lm.arpa}

  # It takes requests on the port that the others use for metrics, so that probes and scrapes are the same for all.
  serve:
    <<: *server
    profiles: [http]
    command: [serve, --host, 0.0.0.0, --port, "9400", --engines, /models/engines.toml]
    ports: ["127.0.0.1:8000:9400"]
    environment:
      <<: *environment
      SYSCOMB_API_KEY: ${SYSCOMB_API_KEY:-}

  engines:
    <<: *server
    profiles: [http]
    command: [engine, run, --engines, /models/engines.toml]
    env_file: ["${SYSCOMB_ENGINE_KEYS:-/dev/null}"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["../monitoring:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../monitoring/grafana/datasources.yml:/etc/grafana/provisioning/datasources/syscomb.yml:ro
      - ../monitoring/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/syscomb.yml:ro
      - ../monitoring/grafana/dashboard.json:/etc/grafana/dashboards/syscomb.json:ro

volumes:
  kafka:
  prometheus:
