import type { Churn, ConnectionView, Observer } from '../core/index.ts';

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
  const logins = { amqp091: { succeeded: 0, failed: 0 }, http: { succeeded: 0, failed: 0 } };
  const opened = new WeakSet<ConnectionView>();
  return {
    churn: { counts, logins },
    observer: {
      connectionOpened(connection) {
        opened.add(connection);
        counts.connection_created++;
      },
      connectionClosed(connection) {
        if (opened.has(connection)) counts.connection_closed++;
      },
      method(_connection, _channel, method) {
        if (method.name === 'connection.open') logins.amqp091.succeeded++;
        else if (method.name === 'channel.open') counts.channel_created++;
        else if (method.name === 'queue.declare' && !method.passive) counts.queue_declared++;
      },
      refused(_connection, _channel, { facts }) {
        if (facts.rule === 'login') logins.amqp091.failed++;
      },
      channelClosing() {
        counts.channel_closed++;
      },
      queueAdded(_queue, actor) {
        counts.queue_created++;
        // A channel's declaration has been counted as its method.
        if (!actor.channel) counts.queue_declared++;
      },
      queueRemoved() {
        counts.queue_deleted++;
      },
    },
  };
}
