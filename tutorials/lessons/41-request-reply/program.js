import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();

await channel.consume('rpc', (request) => {
  const answer = Buffer.from(`${request.content}? Hello to you!`);
  console.log('Asked:', request.content.toString());
  // TODO reply
  const { replyTo, correlationId } = request.properties;
  channel.sendToQueue(replyTo, answer, { correlationId });
  channel.ack(request);
  // END
});
