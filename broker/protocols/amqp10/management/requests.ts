import type { Session } from '../../../core/index.ts';
import { string, type Value } from '../../../fields/amqp10/index.ts';
import { Refusal, type Rule } from '../../../fields/index.ts';
import { reachOf } from '../errors.ts';
import { bindingRequests } from './bindings.ts';
import { exchangeRequests } from './exchanges.ts';
import { queueRequests } from './queues.ts';
import { BadRequest, type Call } from './request.ts';

const HANDLERS = new Map<string, (call: Call) => void>(
  Object.entries({
    ...queueRequests,
    ...exchangeRequests,
    ...bindingRequests,
    // RabbitMQ looks at a new secret only where the old one expires, which a password never does.
    'PUT /auth/*': ({ segment, respond }: Call) => respond(segment === 'tokens' ? 204 : 404),
  }),
);

/** Any other refusal is a 400. */
const STATUSES: Partial<Record<Rule, number>> = {
  inequivalent: 409,
  'invalid-argument': 409,
  'argument-of-other-type': 409,
  'default-exchange': 403,
  'reserved-name': 403,
  'queue-limit': 403,
  'configured-limit': 403,
};

/** Carries out one HTTP request that came over AMQP. A refused permission is thrown on, since it ends the session. */
export function handleRequest(
  session: Session,
  { method, target, body }: { method: string; target: string; body: Value },
  respond: Call['respond'],
): void {
  const [path = '', query] = target.split('?', 2);
  const segments = path.split('/', 5);
  const [segment = ''] = segments.length > 2 ? segments.splice(2, 1, '*') : [];
  const route = `${method} ${segments.join('/')}`;
  try {
    const handler = HANDLERS.get(route);
    if (!handler) throw new BadRequest(`no such request: ${method} ${path}`);
    handler({ session, segment, query: new URLSearchParams(query), body, respond });
  } catch (error) {
    if (!(error instanceof Refusal) || reachOf(error) !== 'link') throw error;
    const isMissing = error.reason === 'NOT_FOUND' && !route.includes('/bindings');
    const status = error instanceof BadRequest ? error.status : isMissing ? 404 : (STATUSES[error.facts.rule] ?? 400);
    session.client.report({
      session,
      error,
      reply: { code: status, text: error.message, endsConnection: false },
      method: route,
    });
    respond(status, string(error.message));
  }
}
