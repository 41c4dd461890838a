# Two nodes behind nginx on one PostgreSQL, with Dask for simulations. See docs/deployment.md.
name: hybridmarket

x-image: &image
  build: .
  restart: unless-stopped
  init: true

x-node: &node
  <<: *image
  environment:
    HYBRIDMARKET_DATABASE_URL: postgresql://hybridmarket@database/hybridmarket
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    HYBRIDMARKET_PUBLIC_URL: ${HYBRIDMARKET_PUBLIC_URL:-http://localhost:8080}
    HYBRIDMARKET_ADMIN_TOKEN: ${HYBRIDMARKET_ADMIN_TOKEN:-}
    HYBRIDMARKET_SMTP_URL: ${HYBRIDMARKET_SMTP_URL:-}
    HYBRIDMARKET_MAIL_FROM: ${HYBRIDMARKET_MAIL_FROM:-}
    HYBRIDMARKET_HEARTBEAT_SECONDS: "1"
    HYBRIDMARKET_SCHEDULER: tcp://scheduler:8786
    HYBRIDMARKET_TRUSTED_PROXIES: "*" # The nodes publish no port, so only the proxy reaches them.
  networks: [front, store, compute]
  depends_on:
    database:
      condition: service_healthy

services:
  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    restart: unless-stopped
    ports: ["${LISTEN:-127.0.0.1:8080}:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    ulimits: {nofile: 65536}
    networks: [front]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
    depends_on:
      # nginx looks the nodes' addresses up once, so it restarts when they are replaced.
      app1: {condition: service_healthy, restart: true}
      app2: {condition: service_healthy, restart: true}

  app1:
    <<: *node
    volumes: ["app1:/data"]

  app2:
    <<: *node
    volumes: ["app2:/data"]

  database:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: hybridmarket
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [store]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hybridmarket]
      interval: 5s

  # Dask runs whatever it is sent, so it has no port, no password and no route to the database.
  scheduler:
    <<: *image
    command: [dask, scheduler, --no-dashboard]
    networks: [compute]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786), 4)"]

  worker:
    <<: *image
    command: [dask, worker, "tcp://scheduler:8786", --worker-port, "8790", --no-dashboard]
    networks: [compute]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection((socket.gethostname(), 8790), 4)"]
    depends_on:
      scheduler:
        condition: service_healthy

networks:
  front:
  store: {internal: true}
  compute: {internal: true}

volumes:
  app1:
  app2:
  database:
