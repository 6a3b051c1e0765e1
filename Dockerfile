# This image takes the place of rabbitmq:management in a Compose file. See docs/docker.md.
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund

FROM node:24-slim
COPY --from=build /source/dist /opt/warren/dist
COPY package.json LICENSE docker/rabbitmq.sh /opt/warren/
RUN chmod +x /opt/warren/rabbitmq.sh /opt/warren/dist/node/cli.js \
 && ln -s /opt/warren/dist/node/cli.js /usr/local/bin/warren \
 && for name in rabbitmq-server rabbitmqctl rabbitmq-diagnostics; do ln -s /opt/warren/rabbitmq.sh /usr/local/bin/$name; done \
 && install -d -o 999 -g 999 /var/lib/rabbitmq /etc/rabbitmq/conf.d
ENV WARREN_DATA_DIR=/var/lib/rabbitmq/warren
VOLUME /var/lib/rabbitmq
EXPOSE 5672 5671 15672
HEALTHCHECK --interval=5s --timeout=10s --start-period=30s CMD ["rabbitmq-diagnostics", "-q", "check_running"]
CMD ["rabbitmq-server"]
