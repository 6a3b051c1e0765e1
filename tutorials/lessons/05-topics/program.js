import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();
const { queue } = await channel.assertQueue('', { exclusive: true });

// TODO bind
await channel.bindQueue(queue, 'news', 'china.#');
await channel.bindQueue(queue, 'news', '*.weather');
// END

await channel.consume(queue, (message) => {
  console.log(message.fields.routingKey);
  channel.ack(message);
});
