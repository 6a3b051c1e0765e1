import type { Snippet } from '#broker/contract';
import { QUEUE, quote, type Target } from './target.ts';

export function amqplibSnippet({ url, tls }: Target): Snippet {
  const imports = tls ? 'import { readFileSync } from "node:fs";\n' : '';
  const options = tls ? `, {\n  ca: [readFileSync(${quote(tls.caFile)})],\n}` : '';
  const code = `${imports}import amqp from "amqplib";

const connection = await amqp.connect(${quote(url)}${options});
const channel = await connection.createChannel();
await channel.assertQueue("${QUEUE}", { durable: true });

channel.sendToQueue("${QUEUE}", Buffer.from("Hello from Node.js"));

const message = await new Promise((resolve) => channel.consume("${QUEUE}", resolve));
console.log("Received:", message.content.toString());
channel.ack(message);

await channel.close();
await connection.close();
`;
  return {
    client: 'amqplib',
    files: [{ name: 'hello.mjs', language: 'javascript', code }],
    install: 'npm install amqplib',
    run: 'node hello.mjs',
  };
}
