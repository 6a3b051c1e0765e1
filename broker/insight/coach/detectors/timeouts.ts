import type { Detector } from '../detector.ts';

/** A client stays silent past its heartbeat, or holds a delivery past the ack timeout. */
export const timeouts: Detector = ({ findings, clients }) => ({
  connectionClosing(connection, cause) {
    if (cause !== 'heartbeat') return;
    const held = [...connection.channels.values()].reduce((sum, { unackedCount }) => sum + unackedCount, 0);
    findings.report({
      code: 'missed-heartbeats',
      vhost: connection.vhost,
      client: clients.of(connection),
      facts: { heartbeatMs: connection.terms.heartbeatSeconds * 1000 },
      hints: held > 0 ? [{ code: 'work-interrupted', facts: { held } }] : [],
    });
  },

  consumerTimedOut({ queue, channel, message, deliveredAt }) {
    if (!queue || !channel) return;
    const { vhost, name } = queue;
    const facts = { heldMs: vhost.clock.now() - deliveredAt };
    findings.report({
      code: 'ack-timeout',
      vhost,
      client: clients.of(channel.connection),
      queue: name,
      message: message.traceId,
      facts,
    });
  },
});
