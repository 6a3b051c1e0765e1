import type { Snippet } from '#broker/contract';
import { PIKA_INSTALL } from '#tutorials';
import { QUEUE, quote, type Target } from './target.ts';

export function pikaSnippet({ url, tls }: Target): Snippet {
  const trust = tls
    ? `context = ssl.create_default_context(cafile=${quote(tls.caFile)})
parameters.ssl_options = pika.SSLOptions(context, parameters.host)
`
    : '';
  const code = `${tls ? 'import ssl\n\n' : ''}import pika

parameters = pika.URLParameters(${quote(url)})
${trust}
with pika.BlockingConnection(parameters) as connection:
    channel = connection.channel()
    channel.queue_declare("${QUEUE}", durable=True)

    channel.basic_publish(exchange="", routing_key="${QUEUE}", body="Hello from Python")

    method, properties, body = next(channel.consume("${QUEUE}"))
    print("Received:", body.decode())
    channel.basic_ack(method.delivery_tag)
`;
  return {
    client: 'pika',
    files: [{ name: 'hello.py', language: 'python', code }],
    install: PIKA_INSTALL,
    run: 'python3 hello.py',
  };
}
