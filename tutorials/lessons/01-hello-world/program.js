import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();

// TODO declare
await channel.assertQueue('hello');
// END

// TODO send
channel.sendToQueue('hello', Buffer.from('Hello World!'));
// END

// TODO receive
await channel.consume('hello', (message) => {
  console.log('Received', message.content.toString());
  channel.ack(message);
});
// END
