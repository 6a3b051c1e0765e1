import type { Snippet } from '#broker/contract';
import { javaBuild, PIKA_INSTALL } from '#tutorials';
import { loginOf, QUEUE, quote, type Target } from './target.ts';

/** The other snippets make a classic queue of the plain name. */
const STREAM = quote(`${QUEUE}-stream`);

export function streamNodeSnippet(target: Target): Snippet {
  const { host, user, password, vhost } = loginOf(target);
  const { port, tls } = target;
  const code = `${tls ? 'import { readFileSync } from "node:fs";\n' : ''}import rabbit from "rabbitmq-stream-js-client";

const client = await rabbit.connect({
  hostname: ${host},
  port: ${port},
  username: ${user},
  password: ${password},
  vhost: ${vhost},${tls ? `\n  ssl: { ca: readFileSync(${quote(tls.caFile)}, "utf8") },` : ''}
});
const stream = ${STREAM};
await client.createStream({ stream });

// Offset.first() would read all that the stream holds.
await client.declareConsumer({ stream, offset: rabbit.Offset.next() }, async (message) => {
  console.log("Received:", message.content.toString());
  await client.close();
});

const publisher = await client.declarePublisher({ stream });
await publisher.send(Buffer.from("Hello from Node.js"));
`;
  return {
    client: 'stream-js',
    label: 'Node.js',
    files: [{ name: 'hello.mjs', language: 'javascript', code }],
    install: 'npm install rabbitmq-stream-js-client',
    run: 'node hello.mjs',
  };
}

export function streamPythonSnippet(target: Target): Snippet {
  const { host, user, password, vhost } = loginOf(target);
  const { port, tls } = target;
  const code = `import asyncio
${tls ? 'import ssl\n' : ''}
from rstream import AMQPMessage, Consumer, ConsumerOffsetSpecification, OffsetType, Producer, amqp_decoder

STREAM = ${STREAM}
login = dict(
    host=${host},
    port=${port},
    username=${user},
    password=${password},
    vhost=${vhost},${tls ? `\n    ssl_context=ssl.create_default_context(cafile=${quote(tls.caFile)}),` : ''}
)


async def main():
    received = asyncio.Queue()
    async with Producer(**login) as producer, Consumer(**login) as consumer:
        await producer.create_stream(STREAM, exists_ok=True)

        # OffsetType.FIRST would read all that the stream holds.
        await consumer.subscribe(
            STREAM,
            lambda message, context: received.put_nowait(message),
            decoder=amqp_decoder,
            offset_specification=ConsumerOffsetSpecification(OffsetType.NEXT),
        )
        await producer.send_wait(STREAM, AMQPMessage(body=b"Hello from Python"))

        message = await received.get()
        print("Received:", bytes(message.body).decode())


asyncio.run(main())
`;
  return {
    client: 'rstream',
    label: 'Python',
    files: [{ name: 'hello.py', language: 'python', code }],
    install: PIKA_INSTALL.replace('pika', 'rstream'),
    run: 'python3 hello.py',
  };
}

export function streamJavaSnippet(target: Target): Snippet {
  const { host, user, password, vhost } = loginOf(target);
  const { port, tls } = target;
  const trust = tls
    ? `\n            .tls().sslContext(SslContextBuilder.forClient().trustManager(new File(${quote(tls.caFile)})).build())\n            .environmentBuilder()`
    : '';
  const code = `import com.rabbitmq.stream.*;
${tls ? 'import io.netty.handler.ssl.SslContextBuilder;\nimport java.io.File;\n' : ''}import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

public class Hello {
    public static void main(String[] args) throws Exception {
        EnvironmentBuilder login = Environment.builder()${trust}
            .host(${host})
            .port(${port})
            .username(${user})
            .password(${password})
            .virtualHost(${vhost});

        try (Environment environment = login.build()) {
            String stream = ${STREAM};
            environment.streamCreator().stream(stream).create();

            // OffsetSpecification.first() would read all that the stream holds.
            CompletableFuture<Message> first = new CompletableFuture<>();
            environment.consumerBuilder().stream(stream).offset(OffsetSpecification.next())
                .messageHandler((context, message) -> first.complete(message)).build();

            Producer producer = environment.producerBuilder().stream(stream).build();
            byte[] body = "Hello from Java".getBytes(StandardCharsets.UTF_8);
            producer.send(producer.messageBuilder().addData(body).build(), status -> {});

            System.out.println("Received: " + new String(first.get().getBodyAsBinary(), StandardCharsets.UTF_8));
        }
    }
}
`;
  const { pom, install } = javaBuild('stream');
  return {
    client: 'stream-java',
    label: 'Java',
    files: [
      { name: 'Hello.java', language: 'java', code },
      { name: pom.path, language: 'xml', code: pom.code },
    ],
    install,
    run: 'java -cp "lib/*" Hello.java',
  };
}
