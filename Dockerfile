# The images of docker-compose.yml. See docs/servers.md and docs/teams.md.
FROM python:3.13-slim AS installed
COPY . /src
RUN pip install --no-cache-dir '/src[server,mcp]'

FROM installed AS plugins
RUN python -m quoth.local.plugins /plugins

FROM neo4j:5.26.30-community AS neo4j
COPY --from=plugins --chown=neo4j:neo4j /plugins/ /var/lib/neo4j/plugins/

FROM installed AS quoth
RUN useradd --create-home quoth
USER quoth
WORKDIR /home/quoth
EXPOSE 7480
