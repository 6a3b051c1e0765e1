import type { ReadinessItem } from '../../../../contract/index.ts';
import { type ConnectionView, type Exchange, owningVhost, type Queue } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { type Report, steadyName } from '../../findings.ts';
import { bindingItems, bindingSubject, isTransientShared, item, QUEUE_CODES, queueItems } from '../../readiness.ts';

const RABBITMQ_MIN_FRAME_MAX = 8192;

/** It goes by itself, and its program will declare it again. */
const isFleeting = (target: Queue | Exchange): boolean =>
  target.autoDelete ||
  (target.kind === 'queue' && (target.owner !== undefined || target.settings.expiresMs < Infinity));

/** What works here for the sake of older tutorials and clients, and that stock RabbitMQ 4.3 refuses. */
export const rabbitmqDifferences: Detector = ({ findings, clients, habits }) => {
  function see(connection: ConnectionView, what: string, found: ReadinessItem | undefined): void {
    const { vhost } = connection;
    const { program, view } = clients.of(connection);
    // The built-in producers and consumers will not be going to production.
    if (!vhost || view.actor !== null) return;
    const occasion = { vhost, connection, key: JSON.stringify([program, what]) };
    if (found) habits.note(occasion, found);
    else habits.noteProper(occasion);
  }

  function seeClient(
    connection: ConnectionView,
    code: 'small-frame-max' | 'global-prefetch' | 'guest-login',
    holds: boolean,
  ): void {
    const { vhost, terms } = connection;
    const client = clients.of(connection);
    see(connection, code, holds ? item(code, 'client', client.program ?? client.view.name) : undefined);
    if (holds && code !== 'guest-login') findings.report({ code, vhost, client, facts: { frameMax: terms.frameMax } });
  }

  return {
    connectionOpened(connection) {
      seeClient(connection, 'small-frame-max', connection.terms.frameMax < RABBITMQ_MIN_FRAME_MAX);
      seeClient(connection, 'guest-login', connection.user?.name === 'guest');
    },
    requested({ connection }, request) {
      if (request.action === 'prefetch' && request.count > 0) seeClient(connection, 'global-prefetch', request.shared);
    },
    queueAdded(queue, { connection }) {
      if (!connection) return;
      const items = isFleeting(queue) ? queueItems(queue) : [];
      for (const code of QUEUE_CODES) {
        const found = items.find((candidate) => candidate.code === code);
        see(connection, `${code} ${steadyName(queue.name)}`, found);
      }
    },
    queueRemoved(queue, cause) {
      if (cause === 'deleted') habits.drop(owningVhost(queue), { kind: 'queue', name: steadyName(queue.name) });
    },
    bindingAdded(binding, { connection }) {
      const { source, destination } = binding;
      if (connection && source.routingType === 'topic' && isFleeting(destination))
        see(connection, `${source.name} → ${steadyName(destination.name)}`, bindingItems(binding)[0]);
    },
    bindingRemoved(binding) {
      const { destination } = binding;
      const isUnbound = destination.kind === 'exchange' || !destination.deleted;
      if (isUnbound && bindingItems(binding).length > 0) habits.drop(owningVhost(destination), bindingSubject(binding));
    },
    *survey(vhost): Iterable<Report> {
      for (const { name: exchange, type } of vhost.exchanges.values()) {
        if (type === 'x-delayed-message')
          yield { code: 'plugin-exchange', variant: 'archived', vhost, exchange, facts: { type } };
        else if (type === 'x-consistent-hash')
          yield {
            code: 'plugin-exchange',
            vhost,
            exchange,
            facts: { type, plugin: 'rabbitmq_consistent_hash_exchange' },
          };
      }
      for (const queue of vhost.queues.values())
        if (isTransientShared(queue)) yield { code: 'transient-queue', vhost, queue: queue.name };
    },
  };
};
