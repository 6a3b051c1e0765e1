import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();

function print(message) {
  console.log(message.content.toString());
}

// TODO queue
const { queue } = await channel.assertQueue('', { exclusive: true });
// END

// TODO bind
await channel.bindQueue(queue, 'logs', '');
// END

// TODO consume
await channel.consume(queue, print, { noAck: true });
// END
