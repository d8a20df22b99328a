# A team's planlearn on one machine. docs/deployment.md explains it.

x-planlearn: &planlearn
  build: .
  restart: unless-stopped
  init: true
  depends_on:
    database:
      condition: service_healthy
  environment:
    PLANLEARN_DATABASE_URL: postgresql://planlearn@database/planlearn
    # Beside the URL and not in it, so that it may have any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    PLANLEARN_FREE_RUNS: "off"
    PLANLEARN_LOG_FORMAT: json
    # These are passed on if they are set, in the shell or in a .env file.
    PLANLEARN_RATE_LIMIT:
    PLANLEARN_TRUSTED_PROXIES:
    PLANLEARN_CONCURRENCY:
    PLANLEARN_MODEL:
    PLANLEARN_PLANNER_MODEL:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    ANTHROPIC_API_KEY:
    OTEL_EXPORTER_OTLP_ENDPOINT:
  volumes:
    - models:/cache
    - output:/output

services:
  server:
    <<: *planlearn
    volumes:
      - models:/cache
      - output:/output
      # It says whose the added folders are. Workers cannot see those, so they do not share it.
      - home:/data
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz")
      start_period: 60s

  worker:
    <<: *planlearn
    command: worker
    stop_grace_period: 30s
    deploy:
      replicas: 2

  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: planlearn
      POSTGRES_PASSWORD: *password
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the server that first sets the database up does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=planlearn]
      interval: 2s
      retries: 30

volumes:
  data:
  home:
  models:
  output:
