import type { ConnectionView } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import { steadyName } from '../findings.ts';
import { isTransientShared, pluginFor } from '../readiness.ts';

const RABBITMQ_MIN_FRAME_MAX = 8192;

/** What works here for the sake of older tutorials and clients, and that stock RabbitMQ 4.3 refuses. */
export const rabbitmqDifferences: Detector = ({ findings, clients, habits }) => {
  function note(connection: ConnectionView, code: 'small-frame-max' | 'global-prefetch' | 'guest-login'): void {
    const { vhost, terms } = connection;
    const client = clients.of(connection);
    // The built-in producers and consumers will not be going to production.
    if (vhost && client.view.actor === null) habits.note(vhost, code, 'client', client.program ?? client.view.name);
    if (code !== 'guest-login') findings.report({ code, vhost, client, facts: { frameMax: terms.frameMax } });
  }

  return {
    connectionOpened(connection) {
      if (connection.terms.frameMax < RABBITMQ_MIN_FRAME_MAX) note(connection, 'small-frame-max');
      if (connection.user?.name === 'guest') note(connection, 'guest-login');
    },
    method(connection, _channel, method) {
      if (method.name === 'basic.qos' && method.global && method.prefetchCount > 0) note(connection, 'global-prefetch');
    },
    queueRemoved(queue, cause) {
      // Its program will declare it again.
      if (cause !== 'deleted' && isTransientShared(queue))
        habits.note(queue.vhost, 'transient-queue', 'queue', steadyName(queue.name));
    },
    *survey(vhost) {
      for (const exchange of vhost.exchanges.values()) {
        const plugin = pluginFor(exchange)?.plugin;
        if (plugin)
          yield { code: 'plugin-exchange', vhost, exchange: exchange.name, facts: { type: exchange.type, plugin } };
      }
      for (const queue of vhost.queues.values())
        if (isTransientShared(queue)) yield { code: 'transient-queue', vhost, queue: queue.name };
    },
  };
};
