import type { Workload } from '../run.ts';
import { timeFlow } from './flow.ts';
import { StompClient, type StompTerms } from './stomp-client.ts';

function flow(id: string, label: string, target: number | undefined, terms: StompTerms): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ'],
    fresh: true,
    plugins: ['rabbitmq_stomp'],
    async measure(run) {
      const port = run.peer.ports.pluginPorts?.stomp ?? 0;
      const subscriber = run.adopt(new StompClient(port, terms, 'subscriber'));
      const publisher = run.adopt(new StompClient(port, terms, 'sender'));
      const unacked = terms.isAcknowledged ? (): number => publisher.sent - publisher.receipted : undefined;
      return [await timeFlow(run, `STOMP, ${label}`, target, { size: terms.size, publisher, subscriber, unacked })];
    },
  };
}

export const stompWorkloads = [
  flow('stomp-small', '16 B, auto-ack', 8, { size: 16, isAcknowledged: false }),
  flow('stomp-acked', '1 KiB, receipts and acks', 6, { size: 1024, isAcknowledged: true }),
  flow('stomp-stored', '1 KiB, persistent, receipts and acks', undefined, {
    size: 1024,
    isAcknowledged: true,
    isPersistent: true,
  }),
  flow('stomp-varied', '16 B, auto-ack, no two with the same headers', undefined, {
    size: 16,
    isAcknowledged: false,
    isVaried: true,
  }),
];
