import type { ConnectionView, Vhost } from '../../../../core/index.ts';
import type { Client } from '../../../clients.ts';
import type { Detector } from '../../detector.ts';

/** This is well above the pools of frameworks, such as Spring's cache of 25 channels. */
const MANY_CHANNELS = 200;
const MANY_CONNECTIONS = 100;
const MANY_CONSUMERS = 50;
/** This is more than a person who runs a script by hand can make. */
const CHURN_CONNECTIONS = 20;
const CHURN_WITHIN_MS = 10_000;

function idleChannelsOf({ channels }: ConnectionView): number {
  let idle = 0;
  for (const { consumers } of channels.values()) if (consumers.size === 0) idle++;
  return idle;
}

/** A client opens a connection, channel or consumer for each piece of work, when one would serve for all. */
export const leaks: Detector = ({ findings, clients }) => {
  const churns = new WeakMap<Vhost, { program: Client['program']; since: number; connections: number }>();

  return {
    consumerAdded({ queue, channel }) {
      // The channel does not list the new one yet.
      const size = channel.consumers.size + 1;
      // They are counted only now and then, so that starting many consumers stays linear.
      if (size % MANY_CONSUMERS !== 0 || queue.consumers.size < MANY_CONSUMERS || queue.type === 'stream') return;
      const consumers = [...channel.consumers.values()].filter((other) => other.queue === queue).length + 1;
      if (consumers < MANY_CONSUMERS) return;
      const about = { vhost: queue.vhost, queue: queue.name, client: clients.of(channel.connection) };
      findings.report({ code: 'consumer-leak', ...about, count: 0, facts: { consumers } });
    },

    // A library refuses the next channel itself, so the broker would never hear of it.
    sessionOpened({ connection }) {
      const { vhost, terms } = connection;
      if (connection.channels.size !== terms.channelMax) return;
      const facts = { limit: terms.channelMax, channels: idleChannelsOf(connection) };
      if (facts.channels < MANY_CHANNELS) return;
      findings.report({
        code: 'channel-limit',
        variant: 'exhausted',
        vhost,
        client: clients.of(connection),
        subject: 'connection',
        facts,
      });
    },

    connectionClosed(connection, cause) {
      const { vhost } = connection;
      const client = clients.of(connection);
      if (!vhost || cause !== 'clean' || client.view.actor !== null) return;
      const sent = [...client.sent()];
      const [exchange, published] = sent[0] ?? [];
      if (sent.length !== 1 || published !== 1) return;
      const { program } = client;
      let churn = churns.get(vhost);
      if (!churn || churn.program !== program || Date.now() - churn.since > CHURN_WITHIN_MS)
        churns.set(vhost, (churn = { program, since: Date.now(), connections: 0 }));
      const { connections } = Object.assign(churn, { connections: churn.connections + 1 });
      if (connections >= CHURN_CONNECTIONS)
        findings.report({ code: 'connection-churn', vhost, exchange, client, count: 0, facts: { connections } });
    },

    *survey(vhost) {
      const idleBySource = new Map<string, { client: Client; connections: number }>();
      for (const connection of vhost.connections) {
        const client = clients.of(connection);
        const channels = idleChannelsOf(connection);
        if (channels >= MANY_CHANNELS)
          yield {
            code: 'channel-leak',
            vhost,
            client,
            subject: client.view.id,
            facts: { channels, channelMax: connection.terms.channelMax || 65_535 },
          };
        if (channels < connection.channels.size || client.view.actor !== null) continue;
        const source = `${connection.endpoints.peerHost} ${client.program ?? ''}`;
        const idle = idleBySource.get(source) ?? { client, connections: 0 };
        idle.connections++;
        idleBySource.set(source, idle);
      }
      for (const { client, connections } of idleBySource.values())
        if (connections >= MANY_CONNECTIONS) yield { code: 'connection-leak', vhost, client, facts: { connections } };
    },
  };
};
