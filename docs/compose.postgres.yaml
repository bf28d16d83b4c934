# PostgreSQL, two servers and a proxy. See postgres.md.
name: turnkeep-cluster

x-log: &log
  driver: json-file
  options:
    max-size: 10m
    max-file: "5"

x-server: &server
  build: ..
  environment:
    TURNKEEP_DATABASE: postgres://turnkeep@database/turnkeep
    PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env, and pass --env-file .env}
    TURNKEEP_ADMIN_TOKEN: ${TURNKEEP_ADMIN_TOKEN:-}
    # The servers publish no port, so only the proxy connects to them.
    TURNKEEP_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 10s
  logging: *log

services:
  database:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: turnkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while a new database is being set up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turnkeep]
      interval: 2s
      start_period: 60s
    restart: unless-stopped
    logging: *log

  one: *server
  two: *server

  proxy:
    image: docker.io/library/caddy:2
    ports:
      - "8080:8080"
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    depends_on: [one, two]
    restart: unless-stopped
    logging: *log

configs:
  caddyfile:
    content: |
      :8080 {
        reverse_proxy one:8080 two:8080 {
          lb_policy least_conn
          lb_try_duration 5s
          health_uri /readyz
          health_interval 1s
          transport http {
            keepalive 60s
          }
        }
      }

volumes:
  database:
