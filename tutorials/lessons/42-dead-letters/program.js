import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();

await channel.assertQueue('orders', {
  // TODO declare
  deadLetterExchange: '',
  deadLetterRoutingKey: 'parked',
  // END
});

await channel.consume('orders', (message) => {
  const order = message.content.toString();
  console.log(order);
  // TODO settle
  if (order.includes('broken')) channel.reject(message, false);
  else channel.ack(message);
  // END
});
