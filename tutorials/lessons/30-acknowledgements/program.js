import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();
await channel.prefetch(1);

await channel.consume('jobs', async (message) => {
  const outcome = await work(message);
  console.log(message.content.toString(), '->', outcome);
  // TODO settle
  if (outcome === 'done') channel.ack(message);
  else if (outcome === 'busy') channel.nack(message, false, true);
  else channel.reject(message, false);
  // END
});

async function work({ content, fields }) {
  await new Promise((resolve) => setTimeout(resolve, 300));
  if (content.includes('broken')) return 'broken';
  if (content.includes('busy') && !fields.redelivered) return 'busy';
  channel.sendToQueue('done', content);
  return 'done';
}
