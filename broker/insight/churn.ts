import { protocolFamily } from '../contract/topology.ts';
import type { Churn, Client, Observer } from '../core/index.ts';

/** Counts what has come and gone since the start, for the HTTP API's `churn_rates` and `auth/attempts`. */
export function countChurn(): { churn: Churn; observer: Observer } {
  const counts = {
    connection_created: 0,
    connection_closed: 0,
    channel_created: 0,
    channel_closed: 0,
    queue_declared: 0,
    queue_created: 0,
    queue_deleted: 0,
  };
  const logins: Churn['logins'] = { amqp091: { succeeded: 0, failed: 0 }, http: { succeeded: 0, failed: 0 } };
  const byProtocol: Record<string, Churn['logins'][string]> = {};
  const loginsOf = ({ protocol }: Client): Churn['logins'][string] =>
    (byProtocol[protocol] ??= logins[protocolFamily(protocol)] ??= { succeeded: 0, failed: 0 });
  return {
    churn: { counts, logins },
    observer: {
      clientOpened(client) {
        counts.connection_created++;
        loginsOf(client).succeeded++;
      },
      clientClosed(client) {
        if (client.vhost) counts.connection_closed++;
      },
      requested(_session, request) {
        if (request.action === 'declare-queue' && !request.passive) counts.queue_declared++;
      },
      refused({ client, error: { facts } }) {
        if (facts.rule === 'login') loginsOf(client).failed++;
        // A client that is kept out of its vhost has still logged in.
        else if (facts.kind === 'vhost' && !client.vhost) loginsOf(client).succeeded++;
      },
      sessionOpened() {
        counts.channel_created++;
      },
      sessionClosing() {
        counts.channel_closed++;
      },
      queueAdded(_queue, requester) {
        counts.queue_created++;
        // A session's declaration has been counted as its request.
        if (!requester.session) counts.queue_declared++;
      },
      queueRemoved() {
        counts.queue_deleted++;
      },
    },
  };
}
