import { type Channel, type ChannelModel, connect } from 'amqplib';

/** Services in a row, each with a queue of commands, one of events, and their two dead-letter queues. */
export interface Shop {
  /** Sends an order through this many services, round and round, and resolves when the last has it. */
  order(hops: number): Promise<void>;
  close(): Promise<void>;
}

async function declareQueues(channel: Channel, service: number): Promise<void> {
  for (const queue of [`s${service}.commands`, `s${service}.events`]) {
    await channel.assertQueue(`${queue}.dlq`);
    await channel.assertQueue(queue, { deadLetterExchange: '', deadLetterRoutingKey: `${queue}.dlq` });
  }
}

/** Each service passes an order on, and tells one other of it. */
export async function openShop(url: string, services: number): Promise<Shop> {
  const connections: ChannelModel[] = [];
  let arrived = (): void => undefined;
  async function open(name: string): Promise<Channel> {
    const connection = await connect(url, { clientProperties: { connection_name: name }, noDelay: true });
    connections.push(connection);
    return connection.createChannel();
  }
  const storefront = await open('storefront');
  for (let service = 0; service < services; service++) await declareQueues(storefront, service);
  for (let service = 0; service < services; service++) {
    // Names that differ only by a number would be folded into one service.
    const channel = await open(
      `shop-${String(service).replace(/\d/g, (digit) => 'ghijklmnop'.charAt(Number(digit)))}x`,
    );
    await channel.consume(`s${service}.events`, (message) => message && channel.ack(message));
    await channel.consume(`s${service}.commands`, (message) => {
      if (!message) return;
      const left = Number(message.content.toString()) - 1;
      if (left === 0) arrived();
      else channel.sendToQueue(`s${(service + 1) % services}.commands`, Buffer.from(String(left)));
      channel.sendToQueue(`s${(7 * service + 3) % services}.events`, Buffer.from('done'));
      channel.ack(message);
    });
  }
  return {
    order: (hops) =>
      new Promise((resolve) => {
        arrived = resolve;
        storefront.sendToQueue('s0.commands', Buffer.from(String(hops)));
      }),
    async close() {
      for (const connection of connections) await connection.close();
    },
  };
}
