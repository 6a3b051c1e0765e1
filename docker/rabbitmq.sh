#!/bin/sh
# The image links RabbitMQ's commands to this file, so that a Compose file's health check and scripts still work.
set -euf
[ "${0##*/}" = rabbitmq-server ] || exec warren ctl "$@"

# RabbitMQ's variable may leave out the extension.
config=${RABBITMQ_CONFIG_FILE:-/etc/rabbitmq}
[ -e "$config" ] || [ ! -e "$config.conf" ] || config=$config.conf
if [ -n "${RABBITMQ_CONFIG_FILE:-}" ] ||
  [ -n "$(find "$config" \( -name '*.conf' -o -name '*.config' -o -name enabled_plugins \) 2>/dev/null)" ]; then
  set -- --config "$config" "$@"
fi

# A container cannot learn the name of its service, by which others may ask for its HTTP API.
names=$(echo "${WARREN_NAMES:-}" | tr , ' ')
# shellcheck disable=SC2086 # Each name is an argument of its own.
set -- warren serve --name rabbitmq "$(uname -n)" $names --host 0.0.0.0 "$@"
[ "$(id -u)" = 0 ] || exec "$@"

# It runs as the user of RabbitMQ's image, who owns any volume that the two share.
mkdir -p "$WARREN_DATA_DIR"
chown -R 999:999 "$WARREN_DATA_DIR"
exec setpriv --reuid 999 --regid 999 --clear-groups "$@"
