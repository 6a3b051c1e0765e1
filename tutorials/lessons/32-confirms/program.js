import amqp from 'amqplib';
import { setTimeout as sleep } from 'node:timers/promises';

const connection = await amqp.connect(process.env.AMQP_URL);
// TODO channel
const channel = await connection.createConfirmChannel();
// END

async function send(order) {
  // TODO send
  for (;;) {
    channel.sendToQueue('orders', Buffer.from(order));
    try {
      return await channel.waitForConfirms();
    } catch {
      console.log('Nacked', order);
      await sleep(300);
    }
  }
  // END
}

for (let n = 1; n <= 5; n++) await send(`Order ${n}`);
await channel.close();
await connection.close();
