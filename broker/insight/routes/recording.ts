import { KEPT_BODY_BYTES, type MessageParts, type RecordQuery } from '../../contract/index.ts';
import { type Message, type Route, type User, withDeliveryHeaders } from '../../core/index.ts';
import { describeRecorded, restore } from '../../core/recording/captured.ts';
import { Recorder } from '../../core/recording/recorder.ts';
import { Recordings } from '../../core/recording/recordings.ts';
import { mayReadMessage, mayView, seesEverything } from '../access.ts';
import type { Parts } from '../parts.ts';
import type { Scope } from '../scope.ts';
import { type Routes, scopeIn } from './lookup.ts';

function recorderOf({ vhost, history }: Scope, choice: RecordQuery): Recorder {
  return new Recorder(vhost.name, choice, {
    progressOf: (id) => history.records.get(id),
    storyOf: (id, summary) => history.records.get(id)?.bareStory(summary),
  });
}

/** Has every publish that the recorder may want traced, beyond the sampling budget too. Returns the way to stop. */
function attach(scope: Scope, user: User, recorder: Recorder): () => void {
  const { recorders, sampler, lifetime, history } = scope;
  const { name } = scope.vhost;

  function demand({ exchange, routingKey, queues }: Route): boolean {
    if (!recorder.mayChoose(exchange.name, routingKey, queues)) return false;
    if (!recorder.hasRoom) recorder.lacks('skipped');
    return recorder.hasRoom;
  }

  function follow(message: Message, { queues }: Route): void {
    if (!mayView(user, name)) return recorder.interrupt();
    const record = history.records.get(message.traceId);
    if (!record || !recorder.hasRoom) return;
    const row = record.row();
    const { parent = null, link = null } = history.flows.get(row.id) ?? {};
    if (
      !recorder.chooses(
        row,
        queues.map((queue) => queue.name),
        { parent, link },
      )
    )
      return;
    if (!mayReadMessage(user, name, record)) recorder.lacks('hidden');
    else
      recorder.add(
        row,
        seesEverything(user, name) ? message : withDeliveryHeaders(message),
        { parent, link },
        record.summary,
      );
  }

  const interrupt = (): void => recorder.interrupt();
  recorders.add(follow);
  sampler.demands.set(recorder, demand);
  lifetime.signal.addEventListener('abort', interrupt);
  return () => {
    recorders.delete(follow);
    sampler.demands.delete(recorder);
    lifetime.signal.removeEventListener('abort', interrupt);
  };
}

function partsIn({ properties, body }: Record<'properties' | 'body', string>): MessageParts {
  return { key: Buffer.alloc(0), properties: Buffer.from(properties, 'base64'), body: Buffer.from(body, 'base64') };
}

export function addRecordingRoutes(routes: Routes, parts: Parts): void {
  const recordings = new Recordings();
  routes
    .on('GET /warren/record/:vhost', (c, { query }) => {
      const scope = scopeIn(c, parts);
      const recorder = recorderOf(scope, query);
      return recordings.respond(c.req.url, recorder, () => attach(scope, c.var.user, recorder));
    })
    .on('DELETE /warren/record/:vhost/:id', (c) => recordings.stop(c.req.param('id')))
    .on('POST /warren/describe', (_, { body: recorded }) =>
      recorded.map((one) => describeRecorded(one, partsIn(one), KEPT_BODY_BYTES)),
    )
    .on('POST /warren/describe/search', async (_, { body: { text, messages } }) => {
      const { searchBodies } = await import('../bodies/recorded.ts');
      const bodies = await parts.scopes.bodies.load();
      return searchBodies(bodies, text, messages, (one) => restore(one.format, '', partsIn(one)));
    });
}
