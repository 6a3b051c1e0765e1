import { ApiError } from '../../contract/index.ts';
import {
  createSuperStream,
  deleteSuperStream,
  findStream,
  MOST_PARTITIONS,
  type Stream,
} from '../../core/session/streams/index.ts';
import { badRequest } from '../../fields/index.ts';
import { actorOf, param, vhostOf } from '../access.ts';
import type { Call, Routes, Services } from '../services.ts';

const exact = (value: bigint): number | string => (value > Number.MAX_SAFE_INTEGER ? String(value) : Number(value));

function bindingKeysOf(partitions: number | undefined, list: string | undefined): string[] {
  if (partitions !== undefined && list !== undefined)
    throw badRequest('Specify either partitions or binding keys, not both');
  // One more than the limit is enough to be refused.
  const length = Math.min(partitions ?? 0, MOST_PARTITIONS + 1);
  const keys =
    list
      ?.split(',')
      .map((key) => key.trim())
      .filter(Boolean) ?? Array.from({ length }, (_, place) => String(place));
  if (keys.length === 0) throw badRequest('Must specify partitions or binding keys');
  return keys;
}

export function addStreamRoutes(routes: Routes, { broker }: Services): void {
  const streamOf = (c: Call): Stream => findStream(vhostOf(c, broker), actorOf(c), param(c, 'queue'), 'read');

  routes.on('PUT /stream/super-streams/:vhost/:name', async (c, { body }) => {
    const [vhost, name] = [vhostOf(c, broker), param(c, 'name')];
    const bindingKeys = bindingKeysOf(body.partitions, body['binding-keys']);
    const partitions = bindingKeys.map((key) => `${name}-${key}`);
    const args = new Map(Object.entries(body.arguments).map(([key, value]) => [key, String(value)]));
    createSuperStream(vhost, actorOf(c), { name, partitions, bindingKeys, arguments: args });
    await broker.synced();
    return c.body(null, 204);
  });

  routes.on('DELETE /stream/super-streams/:vhost/:name', async (c) => {
    deleteSuperStream(vhostOf(c, broker), actorOf(c), param(c, 'name'));
    await broker.synced();
    return c.body(null, 204);
  });

  routes.on('GET /stream/:vhost/:queue/tracking', (c, { query: { type } }) => {
    const { offsets, sequences } = streamOf(c).tracking;
    return {
      offsets:
        type === 'writer'
          ? undefined
          : Object.fromEntries(Array.from(offsets, ([name, offset]) => [name, exact(offset)])),
      writers:
        type === 'offset'
          ? undefined
          : Object.fromEntries(Array.from(sequences, ([name, { publishingId }]) => [name, exact(publishingId)])),
    };
  });

  routes.on('POST /stream/:vhost/:queue/tracking/reset', async (c, { body: { reference } }) => {
    const { tracking } = streamOf(c);
    if (!tracking.offsets.has(reference)) throw new ApiError(404, `no offset is stored for '${reference}'`);
    tracking.storeOffset(reference, 0n);
    await new Promise<void>((resolve) => tracking.whenSaved(resolve));
    return c.body(null, 204);
  });
}
