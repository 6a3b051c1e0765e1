import type { Workload } from '../run.ts';
import { type Carrier, dial, needsOf, over } from './dial.ts';
import { timeFlow } from './flow.ts';
import { StompClient, type StompTerms } from './stomp-client.ts';

function flow(
  id: string,
  label: string,
  target: number | undefined,
  terms: StompTerms,
  carrier: Carrier = 'TCP',
): Workload {
  return {
    id,
    peers: ['Warren', 'RabbitMQ'],
    ...needsOf('stomp', carrier),
    async measure(run) {
      const subscriber = run.adopt(new StompClient(await dial(run, 'stomp', carrier), terms, 'subscriber'));
      const publisher = run.adopt(new StompClient(await dial(run, 'stomp', carrier), terms, 'sender'));
      const unacked = terms.isAcknowledged ? (): number => publisher.sent - publisher.receipted : undefined;
      return [
        await timeFlow(run, `STOMP${over(carrier)}, ${label}`, target, {
          size: terms.size,
          publisher,
          subscriber,
          unacked,
        }),
      ];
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
  ...(['TLS', 'WebSocket'] as const).flatMap((carrier) => [
    flow(
      `stomp-small-${carrier.toLowerCase()}`,
      '16 B, auto-ack',
      undefined,
      { size: 16, isAcknowledged: false },
      carrier,
    ),
    flow(
      `stomp-kib-${carrier.toLowerCase()}`,
      '1 KiB, receipts and acks',
      undefined,
      { size: 1024, isAcknowledged: true },
      carrier,
    ),
  ]),
];
