import type { ReadinessItem } from '../../../../contract/index.ts';
import {
  asClient,
  type Client,
  type ClientRef,
  type Exchange,
  owningVhost,
  type Queue,
} from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { type Report, steadyName } from '../../findings.ts';
import { bindingItems, bindingSubject, isTransientShared, item, QUEUE_CODES, queueItems } from '../../readiness.ts';

const RABBITMQ_MIN_FRAME_MAX = 8192;

/** It goes by itself, and its program will declare it again. */
const isFleeting = (target: Queue | Exchange): boolean =>
  target.autoDelete ||
  (target.kind === 'queue' && (target.owner !== undefined || target.settings.expiresMs < Infinity));

/** Something works here for the sake of older tutorials and clients, and stock RabbitMQ 4.3 refuses it. */
export const rabbitmqDifferences: Detector = ({ findings, profiles, habits }) => {
  function see(ref: ClientRef, what: string, found: ReadinessItem | undefined): void {
    const client = asClient(ref);
    const { vhost } = client;
    const { program, view } = profiles.of(client);
    // The built-in producers and consumers will not be going to production.
    if (!vhost || view.actor !== null) return;
    const occasion = { vhost, client, key: `${what.length} ${what}${program}` };
    if (found) habits.note(occasion, found);
    else habits.noteProper(occasion);
  }

  function seeClient(
    client: Client,
    code: 'small-frame-max' | 'global-prefetch' | 'guest-login',
    holds: boolean,
  ): void {
    const { vhost, terms } = client;
    const profile = profiles.of(client);
    see(client, code, holds ? item(code, 'client', profile.program ?? profile.view.name) : undefined);
    if (holds && code !== 'guest-login')
      findings.report({ code, vhost, client: profile, facts: { frameMax: terms.frameMax } });
  }

  return {
    clientOpened(client) {
      const isAmqp091 = client.protocol === 'AMQP 0-9-1';
      seeClient(client, 'small-frame-max', isAmqp091 && client.terms.frameMax < RABBITMQ_MIN_FRAME_MAX);
      seeClient(client, 'guest-login', client.user?.name === 'guest');
    },
    requested({ client }, request) {
      if (request.action === 'prefetch' && request.count > 0) seeClient(client, 'global-prefetch', request.shared);
    },
    queueAdded(queue, { client }) {
      if (!client) return;
      const items = isFleeting(queue) ? queueItems(queue) : [];
      for (const code of QUEUE_CODES) {
        const found = items.find((candidate) => candidate.code === code);
        see(client, `${code} ${steadyName(queue.name)}`, found);
      }
    },
    queueRemoved(queue, cause) {
      if (cause === 'deleted') habits.drop(owningVhost(queue), { kind: 'queue', name: steadyName(queue.name) });
    },
    bindingAdded(binding, { client }) {
      const { source, destination } = binding;
      if (client && source.routingType === 'topic' && isFleeting(destination))
        see(client, `${source.name} → ${steadyName(destination.name)}`, bindingItems(binding)[0]);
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
