import { PASSWORD_PLACEHOLDER, type Snippet } from '#broker/contract';
import { QUEUE, quote, type Target } from './target.ts';

export function cSnippet({ endpoint, tls }: Target): Snippet {
  // The parts are given one by one, because amqp_parse_url refuses a name outside ASCII where char is signed.
  const port = tls ? endpoint.ports.amqps : endpoint.ports.amqp;
  const login = [endpoint.username, endpoint.password ?? PASSWORD_PLACEHOLDER].map(quote).join(', ');
  const socket = tls
    ? `amqp_socket_t *socket = amqp_ssl_socket_new(connection);
  check(amqp_ssl_socket_set_cacert(socket, ${quote(tls.caFile)}) == AMQP_STATUS_OK, "Reading the CA");`
    : 'amqp_socket_t *socket = amqp_tcp_socket_new(connection);';
  const code = `#include <stdio.h>
#include <stdlib.h>

#include <amqp.h>
#include <amqp_${tls ? 'ssl' : 'tcp'}_socket.h>

static void check(int ok, const char *step) {
  if (ok) return;
  fprintf(stderr, "%s failed\\n", step);
  exit(1);
}

static void check_reply(amqp_rpc_reply_t reply, const char *step) {
  check(reply.reply_type == AMQP_RESPONSE_NORMAL, step);
}

int main(void) {
  amqp_connection_state_t connection = amqp_new_connection();
  ${socket}
  check(amqp_socket_open(socket, ${quote(endpoint.host)}, ${port}) == AMQP_STATUS_OK, "Connecting");
  check_reply(amqp_login(connection, ${quote(endpoint.vhost)}, 0, AMQP_DEFAULT_FRAME_SIZE, 0,
                         AMQP_SASL_METHOD_PLAIN, ${login}), "Logging in");
  amqp_channel_open(connection, 1);

  amqp_bytes_t queue = amqp_cstring_bytes("${QUEUE}");
  amqp_queue_declare(connection, 1, queue, 0, 1, 0, 0, amqp_empty_table);
  check_reply(amqp_get_rpc_reply(connection), "Declaring the queue");

  amqp_basic_publish(connection, 1, amqp_empty_bytes, queue, 0, 0, NULL, amqp_cstring_bytes("Hello from C"));

  amqp_basic_consume(connection, 1, queue, amqp_empty_bytes, 0, 0, 0, amqp_empty_table);
  amqp_envelope_t envelope;
  check_reply(amqp_consume_message(connection, &envelope, NULL, 0), "Receiving");
  printf("Received: %.*s\\n", (int)envelope.message.body.len, (char *)envelope.message.body.bytes);
  amqp_basic_ack(connection, 1, envelope.delivery_tag, 0);
  amqp_destroy_envelope(&envelope);

  amqp_connection_close(connection, AMQP_REPLY_SUCCESS);
  amqp_destroy_connection(connection);
  return 0;
}
`;
  return {
    client: 'c',
    files: [{ name: 'hello.c', language: 'c', code }],
    install: 'sudo apt-get install librabbitmq-dev',
    run: 'cc hello.c -o hello -lrabbitmq && ./hello',
  };
}
