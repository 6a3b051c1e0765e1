const OPENING = `import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();
await channel.assertQueue('hello');
`;

/** The files that the editor starts with in a step that asks for no program. */
export const SCRATCH = {
  'send.js': `${OPENING}
channel.sendToQueue('hello', Buffer.from('Hello World!'));
console.log('Sent');

await channel.close();
await connection.close();
`,
  'receive.js': `${OPENING}
await channel.consume('hello', (message) => {
  console.log('Received', message.content.toString());
  channel.ack(message);
});
`,
};
