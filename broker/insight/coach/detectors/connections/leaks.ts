import { asSession, type Client, clientsIn, type Vhost } from '../../../../core/index.ts';
import type { ClientProfile } from '../../../clients.ts';
import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

/** This is well above the pools of frameworks, such as Spring's cache of 25 channels. */
const MANY_CHANNELS = 200;
const MANY_CONNECTIONS = 100;
const MANY_CONSUMERS = 50;
/** This is more than a person who runs a script by hand can make. */
const CHURN_CONNECTIONS = 20;
const CHURN_WITHIN_MS = 10_000;

function idleChannelsOf({ sessions }: Client): number {
  let idle = 0;
  for (const { consumers } of sessions.values()) if (consumers.size === 0) idle++;
  return idle;
}

/** A client opens a connection, channel or consumer for each piece of work, when one would serve for all. */
export const leaks: Detector = ({ findings, profiles }) => {
  const churns = new WeakMap<Vhost, { program: ClientProfile['program']; since: number; connections: number }>();

  return {
    consumerAdded({ queue, session }) {
      const known = asSession(session).consumers;
      // The session does not list the new one yet.
      const size = known.size + 1;
      // They are counted only now and then, so that starting many consumers stays linear.
      if (size % MANY_CONSUMERS !== 0 || queue.consumers.size < MANY_CONSUMERS || queue.type === 'stream') return;
      const consumers = [...known.values()].filter((other) => other.queue === queue).length + 1;
      if (consumers < MANY_CONSUMERS) return;
      const about = { ...placeOf(queue), client: profiles.of(session.client) };
      findings.report({ code: 'consumer-leak', ...about, count: 0, facts: { consumers } });
    },

    // A library refuses the next channel itself, so the broker would never hear of it.
    sessionOpened({ client }) {
      const { vhost, terms } = client;
      if (client.sessions.size !== terms.channelMax) return;
      const facts = { limit: terms.channelMax, channels: idleChannelsOf(client) };
      if (facts.channels < MANY_CHANNELS) return;
      findings.report({
        code: 'channel-limit',
        variant: 'exhausted',
        vhost,
        client: profiles.of(client),
        subject: 'connection',
        facts,
      });
    },

    clientClosed(client, cause) {
      const { vhost } = client;
      const profile = profiles.of(client);
      if (!vhost || cause !== 'clean' || client.clientId !== undefined || profile.view.actor !== null) return;
      const sent = [...profile.sent()];
      const [exchange, published] = sent[0] ?? [];
      if (sent.length !== 1 || published !== 1) return;
      const { program } = profile;
      let churn = churns.get(vhost);
      if (!churn || churn.program !== program || Date.now() - churn.since > CHURN_WITHIN_MS)
        churns.set(vhost, (churn = { program, since: Date.now(), connections: 0 }));
      const connections = ++churn.connections;
      if (connections < CHURN_CONNECTIONS) return;
      findings.report({ code: 'connection-churn', vhost, exchange, client: profile, count: 0, facts: { connections } });
    },

    *survey(vhost) {
      const idleBySource = new Map<string, { client: ClientProfile; connections: number }>();
      for (const client of clientsIn(vhost)) {
        const profile = profiles.of(client);
        const channels = idleChannelsOf(client);
        if (channels >= MANY_CHANNELS)
          yield {
            code: 'channel-leak',
            vhost,
            client: profile,
            subject: profile.view.id,
            facts: { channels, channelMax: client.terms.channelMax || 65_535 },
          };
        if (channels < client.sessions.size || client.clientId !== undefined || profile.view.actor !== null) continue;
        const source = `${client.endpoints.peerHost} ${profile.program ?? ''}`;
        const idle = idleBySource.get(source) ?? { client: profile, connections: 0 };
        idle.connections++;
        idleBySource.set(source, idle);
      }
      for (const { client: profile, connections } of idleBySource.values())
        if (connections >= MANY_CONNECTIONS)
          yield { code: 'connection-leak', vhost, client: profile, facts: { connections } };
    },
  };
};
