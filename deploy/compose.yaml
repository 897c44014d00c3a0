# Three nodes on one PostgreSQL. docs/deploying.md has the commands.
name: weirgate

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  # A node waits for the database by itself. Deliveries under way get 5 s at a stop, and answers 5 s more.
  stop_grace_period: 30s
  environment:
    WEIRGATE_STORE: postgres://weirgate:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/weirgate
    WEIRGATE_ADMIN_TOKEN: ${WEIRGATE_ADMIN_TOKEN:?choose one of 16 or more characters}
    WEIRGATE_PUBLIC_URL: http://127.0.0.1:8081

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: weirgate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one of letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data

  node-1:
    <<: *node
    hostname: node-1
    ports: ["127.0.0.1:8081:8080"]

  node-2:
    <<: *node
    hostname: node-2
    ports: ["127.0.0.1:8082:8080"]

  node-3:
    <<: *node
    hostname: node-3
    ports: ["127.0.0.1:8083:8080"]

volumes:
  postgres:
