# docker compose up                      the service on PostgreSQL, at localhost:8000
# docker compose --profile cluster up    also two replicas that compute on Dask, at localhost:8080
# docker compose exec asktell asktell key

x-settings: &settings
  ASKTELL_DATABASE: postgresql://asktell@/asktell?host=/var/run/postgresql
  # Without one, a key is generated and kept in the data volume.
  ASKTELL_API_KEY: ${ASKTELL_API_KEY:-}
  ASKTELL_READ_ONLY_KEY: ${ASKTELL_READ_ONLY_KEY:-}

x-image: &image
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *image
  stop_grace_period: 30s
  volumes:
    - data:/data
    - socket:/var/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy

x-replica: &replica
  <<: *service
  profiles: [cluster]
  networks: [default, compute]
  environment:
    <<: *settings
    ASKTELL_DASK_SCHEDULER: tcp://scheduler:8786

x-dask: &dask
  <<: *image
  profiles: [cluster]
  networks: [compute]
  healthcheck:
    disable: true

services:
  asktell:
    <<: *service
    environment: *settings
    ports: ["127.0.0.1:8000:8000"]

  # It has no network, and so no password: only containers that mount its socket can reach it.
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: asktell
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over its own loopback, because the socket also answers during the first set-up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=asktell]
      interval: 2s
      retries: 60

  replica-1: *replica
  replica-2: *replica

  proxy:
    image: nginx:1.28-alpine
    profiles: [cluster]
    restart: unless-stopped
    depends_on: [replica-1, replica-2]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./docker/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]

  scheduler:
    <<: *dask
    command: [dask, scheduler, --port=8786, --no-dashboard]

  worker:
    <<: *dask
    command:
      - dask
      - worker
      - tcp://scheduler:8786
      - --nthreads=1
      - --memory-limit=0
      - --preload=app.studies.cluster
      - --no-dashboard
    deploy:
      replicas: 2

networks:
  # Dask runs whatever it is sent, so nothing outside may reach it.
  compute:
    internal: true

volumes:
  data:
  postgres:
  socket:
