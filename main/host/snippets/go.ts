import type { Snippet } from '#broker/contract';
import { QUEUE, quote, type Target } from './target.ts';

/** Reads the CA into `authorities`. */
export const goTrust = (caFile: string): string => `ca, err := os.ReadFile(${quote(caFile)})
	check(err)
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM(ca)`;

export function goSnippet({ url, tls }: Target): Snippet {
  const imports = tls ? ['crypto/tls', 'crypto/x509', 'log', 'os'] : ['log'];
  const dial = tls
    ? `${goTrust(tls.caFile)}

	connection, err := amqp.DialTLS(${quote(url)}, &tls.Config{RootCAs: authorities})`
    : `connection, err := amqp.Dial(${quote(url)})`;
  const code = `package main

import (
${imports.map((name) => `\t"${name}"`).join('\n')}

	amqp "github.com/rabbitmq/amqp091-go"
)

func main() {
	${dial}
	check(err)
	defer connection.Close()
	channel, err := connection.Channel()
	check(err)
	defer channel.Close()
	_, err = channel.QueueDeclare("${QUEUE}", true, false, false, false, nil)
	check(err)

	check(channel.Publish("", "${QUEUE}", false, false, amqp.Publishing{Body: []byte("Hello from Go")}))

	messages, err := channel.Consume("${QUEUE}", "", false, false, false, false, nil)
	check(err)
	message := <-messages
	log.Printf("Received: %s", message.Body)
	check(message.Ack(false))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
`;
  return {
    client: 'go',
    files: [{ name: 'hello.go', language: 'go', code }],
    install: 'go mod init hello\ngo get github.com/rabbitmq/amqp091-go',
    run: 'go run hello.go',
  };
}
