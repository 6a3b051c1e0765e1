import type { Detector } from '../detector.ts';

/** Another connection's exclusive queue, or a queue whose consumer is or wants to be the only one. */
export const exclusiveUse: Detector = ({ clients }) => ({
  diagnose({ connection, error: { facts } }) {
    const queue = connection.vhost?.queues.get(facts?.name ?? '');
    if (!queue) return undefined;
    if (facts?.rule === 'exclusive-queue' && queue.owner && queue.owner !== connection) {
      return { code: 'exclusive-queue', queue: queue.name, facts: { owner: clients.of(queue.owner).view.name } };
    }
    const [other] = queue.consumers;
    if (facts?.rule !== 'exclusive-consumer' || !other) return undefined;
    return {
      code: 'exclusive-consumer',
      queue: queue.name,
      facts: { owner: clients.of(other.channel.connection).view.name },
    };
  },
});
