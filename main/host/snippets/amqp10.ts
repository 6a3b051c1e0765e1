import type { Snippet } from '#broker/contract';
import { javaBuild, PYTHON_AMQP10_INSTALL, pythonUrl } from '#tutorials';
import { goTrust } from './go.ts';
import { JAVA_TLS_IMPORTS, JAVA_TRUST } from './java.ts';
import { loginOf, QUEUE, quote, type Target } from './target.ts';

function javaSnippet(target: Target): Snippet {
  const { host, user, password, vhost } = loginOf(target);
  const { port, tls } = target;
  const trust = `
    static SSLContext trusting(String caFile) throws Exception {
${JAVA_TRUST}
        return context;
    }
`;
  const code = `import com.rabbitmq.client.amqp.*;
import com.rabbitmq.client.amqp.impl.AmqpEnvironmentBuilder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
${tls ? JAVA_TLS_IMPORTS : ''}
public class Hello {
    public static void main(String[] args) throws Exception {
        try (Environment environment = new AmqpEnvironmentBuilder().build()) {
            Connection connection = environment.connectionBuilder()
                .host(${host})
                .port(${port})
                .username(${user})
                .password(${password})
                .virtualHost(${vhost})${tls ? `\n                .tls().sslContext(trusting(${quote(tls.caFile)})).connection()` : ''}
                .build();
            connection.management().queue("${QUEUE}").declare();

            Publisher publisher = connection.publisherBuilder().queue("${QUEUE}").build();
            CompletableFuture<Publisher.Status> outcome = new CompletableFuture<>();
            Message hello = publisher.message("Hello from Java".getBytes(StandardCharsets.UTF_8));
            publisher.publish(hello, context -> outcome.complete(context.status()));
            if (outcome.get() != Publisher.Status.ACCEPTED) throw new IllegalStateException("It was " + outcome.get());

            CompletableFuture<Message> first = new CompletableFuture<>();
            connection.consumerBuilder().queue("${QUEUE}").messageHandler((context, message) -> {
                context.accept();
                first.complete(message);
            }).build();
            System.out.println("Received: " + new String(first.get().body(), StandardCharsets.UTF_8));
        }
    }
${tls ? trust : ''}}
`;
  const { pom, install } = javaBuild('amqp10');
  return {
    client: 'java-amqp10',
    label: 'Java',
    files: [
      { name: 'Hello.java', language: 'java', code },
      { name: pom.path, language: 'xml', code: pom.code },
    ],
    install,
    run: 'java -cp "lib/*" Hello.java',
  };
}

function pythonSnippet(target: Target): Snippet {
  const { url, note } = pythonUrl(target);
  const { tls } = target;
  const code = `from rabbitmq_amqp_python_client import (
    AMQPMessagingHandler,
    ClassicQueueSpecification,
    Environment,
    Message,${tls ? '\n    PosixSslConfigurationContext,' : ''}
)


class Done(Exception):
    """Ends the consumer, which would otherwise run for ever."""


class Handler(AMQPMessagingHandler):
    def on_amqp_message(self, event):
        print("Received:", bytes(event.message.body).decode())
        self.delivery_context.accept(event)
        raise Done


${note ? `${note}\n` : ''}url = ${quote(url)}
${tls ? `trust = PosixSslConfigurationContext(${quote(tls.caFile)})\n` : ''}
with Environment(url${tls ? ', ssl_context=trust' : ''}) as environment:
    connection = environment.connection()
    connection.dial()
    connection.management().declare_queue(ClassicQueueSpecification("${QUEUE}"))

    # This raises unless the broker accepts the message.
    connection.publisher("/queues/${QUEUE}").publish(Message(body=b"Hello from Python"))

    try:
        connection.consumer("/queues/${QUEUE}", Handler()).run()
    except Done:
        pass
`;
  return {
    client: 'python-amqp10',
    label: 'Python',
    files: [{ name: 'hello.py', language: 'python', code }],
    install: PYTHON_AMQP10_INSTALL,
    run: 'python3 hello.py',
  };
}

function goSnippet({ url, tls, endpoint }: Target): Snippet {
  const imports = tls ? ['context', 'crypto/tls', 'crypto/x509', 'log', 'os'] : ['context', 'log'];
  // Without a server name, the client checks the certificate against the vhost's.
  const trust = `&tls.Config{RootCAs: authorities, ServerName: ${quote(endpoint.host)}}`;
  const options = tls ? `&rmq.AmqpConnOptions{TLSConfig: ${trust}}` : 'nil';
  const code = `package main

import (
${imports.map((name) => `\t"${name}"`).join('\n')}

	rmq "github.com/rabbitmq/rabbitmq-amqp-go-client/pkg/rabbitmqamqp"
)

func main() {
	${tls ? `${goTrust(tls.caFile)}\n\n\t` : ''}ctx := context.Background()
	connection, err := rmq.Dial(ctx, ${quote(url)}, ${options})
	check(err)
	defer connection.Close(ctx)
	_, err = connection.Management().DeclareQueue(ctx, &rmq.ClassicQueueSpecification{Name: "${QUEUE}"})
	check(err)

	publisher, err := connection.NewPublisher(ctx, &rmq.QueueAddress{Queue: "${QUEUE}"}, nil)
	check(err)
	result, err := publisher.Publish(ctx, rmq.NewMessage([]byte("Hello from Go")))
	check(err)
	if _, isAccepted := result.Outcome.(*rmq.StateAccepted); !isAccepted {
		log.Fatalf("The outcome was %T", result.Outcome)
	}

	consumer, err := connection.NewConsumer(ctx, "${QUEUE}", nil)
	check(err)
	defer consumer.Close(ctx)
	delivery, err := consumer.Receive(ctx)
	check(err)
	log.Printf("Received: %s", delivery.Message().GetData())
	check(delivery.Accept(ctx))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
`;
  return {
    client: 'go-amqp10',
    label: 'Go',
    files: [{ name: 'hello.go', language: 'go', code }],
    install: 'go mod init hello\ngo get github.com/rabbitmq/rabbitmq-amqp-go-client/pkg/rabbitmqamqp',
    run: 'go run hello.go',
  };
}

function rheaSnippet(target: Target): Snippet {
  const { host, user, password } = loginOf(target);
  const { port, tls, endpoint } = target;
  const code = `import { once } from "node:events";
${tls ? 'import { readFileSync } from "node:fs";\n' : ''}import rhea from "rhea";

const connection = rhea.connect({
  host: ${host},
  port: ${port},
  username: ${user},
  password: ${password},
  hostname: ${quote(`vhost:${endpoint.vhost}`)},${tls ? `\n  transport: "tls",\n  servername: "",\n  ca: readFileSync(${quote(tls.caFile)}),` : ''}
  reconnect: false,
});

// rhea is not RabbitMQ's own client and has no call to declare a queue, so this asks for a temporary one.
const source = { dynamic: true, capabilities: ["temporary-queue"] };
const receiver = connection.open_receiver({ source, autoaccept: false });
await once(receiver, "receiver_open");

const sender = connection.open_sender(receiver.source.address);
await once(sender, "sendable");
sender.send({ body: rhea.message.data_section(Buffer.from("Hello from Node.js")) });

const [{ message, delivery }] = await once(receiver, "message");
console.log("Received:", message.body.content.toString());
delivery.accept();
connection.close();
`;
  return {
    client: 'rhea',
    label: 'Node.js',
    files: [{ name: 'hello.mjs', language: 'javascript', code }],
    install: 'npm install rhea',
    run: 'node hello.mjs',
  };
}

export const AMQP10_WRITERS = [javaSnippet, pythonSnippet, goSnippet, rheaSnippet];
