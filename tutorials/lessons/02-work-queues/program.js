import amqp from 'amqplib';

const connection = await amqp.connect(process.env.AMQP_URL);
const channel = await connection.createChannel();

async function work(message) {
  await new Promise((resolve) => setTimeout(resolve, 600));
  channel.sendToQueue('done', message.content);
  console.log('Finished', message.content.toString());
}

// TODO limit
await channel.prefetch(1);
// END

// TODO consume
await channel.consume('tasks', async (message) => {
  await work(message);
  channel.ack(message);
});
// END
