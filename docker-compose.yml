# A Neo4j for quoth, set up like the embedded server. See docs/servers.md.
# With `--profile team`, also quoth's server behind a proxy that encrypts. See docs/teams.md.
name: quoth

services:
  neo4j:
    build: {context: ., target: neo4j}
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:${QUOTH_BOLT_PORT:-7687}:7687"
      - "127.0.0.1:${QUOTH_HTTP_PORT:-7474}:7474"
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set it to a password of 8 characters or more, with no slash}"
      NEO4J_server_bolt_advertised__address: "127.0.0.1:${QUOTH_BOLT_PORT:-7687}"
      NEO4J_server_memory_heap_max__size: "${QUOTH_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${QUOTH_PAGE_CACHE:-1g}"

      # From here on, the same as graphdb/quoth/local/distribution.py.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # `quoth.managed` marks the server as quoth's own, to install its procedures and guard on.
      NEO4J_dbms_security_procedures_allowlist: "apoc.custom.*,apoc.meta.data,apoc.trigger.*,apoc.util.validate*,custom.*,quoth.managed"
      NEO4J_dbms_security_procedures_unrestricted: "apoc.custom.*,apoc.meta.data,apoc.trigger.*"
      NEO4J_db_tx__log_rotation_retention__policy: "256M size"
      NEO4J_db_tx__log_rotation_size: "64M"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_apoc_trigger_enabled: "true"
      NEO4J_apoc_trigger_refresh: "500"
      NEO4J_apoc_custom_procedures_refresh: "500"
    healthcheck:
      # HTTP opens last, after the databases.
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 2m

  quoth:
    profiles: [team]
    build: {context: ., target: quoth}
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      QUOTH_GRAPH: "${QUOTH_GRAPH:-default}"
    # It speaks plain HTTP, so it publishes no port.
    command:
      - sh
      - -c
      - |
        while :; do
          if ! tokens=$$(quoth token list --json); then
            echo "If NEO4J_PASSWORD has changed: Neo4j keeps the one that it first started with." >&2
            exit 3
          fi
          echo "$$tokens" | grep -q '"status": "active"' && break
          echo "Waiting for a token: docker compose exec quoth quoth token create NAME --role write"
          sleep 5
        done
        exec quoth serve --host 0.0.0.0 --proxy "https://${QUOTH_DOMAIN:-localhost}"

  proxy:
    profiles: [team]
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${QUOTH_DOMAIN:-localhost} --to quoth:7480
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

volumes:
  data:
  certificates:
