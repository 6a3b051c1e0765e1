import type { User } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import type { Method, MethodName } from './codec/index.ts';
import type { Connection } from './connection.ts';
import { agreeTerms, enterVhost, logIn } from './handshake.ts';

export type Phase = 'starting' | 'tuning' | 'opening' | 'running' | 'closing' | 'closed';

const EXPECTED_IN: Partial<Record<MethodName, Phase>> = {
  'connection.start-ok': 'starting',
  'connection.tune-ok': 'tuning',
  'connection.open': 'opening',
  'connection.update-secret': 'running',
};

/** Whether a method may be shown to the observer. */
export const holdsSecret = ({ name }: Method): boolean =>
  name === 'connection.start-ok' || name === 'connection.secure-ok' || name === 'connection.update-secret';

/** Carries out a method on channel 0. */
export function handleConnectionMethod(connection: Connection, method: Method): void {
  const { broker, output, terms, endpoints, phase } = connection;
  const { channelMax, frameMax, heartbeatSeconds } = broker.settings;
  if (!holdsSecret(method)) broker.observer.method?.(connection, undefined, method);
  if (method.name === 'connection.close') return connection.release('clean');
  if (EXPECTED_IN[method.name] !== phase)
    throw new Refusal('CHANNEL_ERROR', `unexpected method in connection state ${phase}`, {
      rule: 'unexpected-method',
    });
  const user = connection.user as User;
  switch (method.name) {
    case 'connection.start-ok':
      terms.clientProperties = method.clientProperties;
      terms.mechanism = method.mechanism;
      connection.user = logIn(broker, method, endpoints.peerHost);
      connection.phase = 'tuning';
      return output.method(0, 'connection.tune', { channelMax, frameMax, heartbeat: heartbeatSeconds });
    case 'connection.tune-ok':
      Object.assign(terms, agreeTerms(broker, method));
      output.frameMax = connection.parser.maxPayload = terms.frameMax;
      connection.phase = 'opening';
      return;
    case 'connection.open':
      connection.open(enterVhost(broker, user, method.virtualHost));
      return output.method(0, 'connection.open-ok');
    case 'connection.update-secret':
      // RabbitMQ looks at a new secret only where the old one expires, which a password never does.
      return output.method(0, 'connection.update-secret-ok');
  }
}
