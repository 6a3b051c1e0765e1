import { expect, onTestFinished, test } from 'vitest';
import { TraceIds } from '../../broker/insight/history/trace-ids.ts';
import { serveWarren } from '../support/serve.ts';
import { test as withBroker } from './support.ts';

test('an id names no other message after a restart, a crash, or its vhost being made again', async () => {
  const warren = await serveWarren();
  onTestFinished(() => warren.stop());
  async function publish(vhost) {
    await warren.api('PUT', `/api/vhosts/${vhost}`, {});
    const message = { routing_key: 'k', properties: {}, payload: 'x', payload_encoding: 'string' };
    await warren.api('POST', `/api/exchanges/${vhost}/amq.direct/publish`, message);
    const page = await warren.api('GET', `/api/warren/messages/${vhost}`);
    expect(page.untraced).toBe(0);
    return page.messages[0].id;
  }
  expect([await publish('a'), await publish('a'), await publish('b')]).toEqual([1, 2, 1]);

  await warren.api('DELETE', '/api/vhosts/b');
  await warren.restart();
  expect([await publish('a'), await publish('b'), await publish('c')]).toEqual([3, 2, 1]);
  expect((await warren.request('POST', '/api/warren/messages/a/1/republish', {})).status).toBe(404);
  expect((await warren.request('POST', '/api/warren/messages/a/3/republish', { at: 1 })).status).toBe(404);

  await warren.api('DELETE', '/api/vhosts/c');
  expect(await publish('c')).toBe(2);

  await warren.restart('SIGKILL');
  const afterCrash = await publish('a');
  expect(afterCrash).toBeGreaterThan(3);
  expect(afterCrash).toBeLessThan(1000);
  expect(await publish('never-used')).toBe(1);
});

withBroker('the disk is always ahead of the ids, and keeps a bounded number of deleted vhosts', ({ broker }) => {
  const { store } = broker.core;
  const afterCrash = (vhost) => new TraceIds(store, () => false).open(vhost).next();
  const ids = new TraceIds(store, () => false);
  const busy = ids.open('busy');
  for (let count = 0; count < 400; count++) expect(busy.next()).toBeLessThan(afterCrash('busy'));
  ids.noteDeleted('busy');
  for (let index = 0; index < 1200; index++) {
    ids.open(`test-${index}`).next();
    ids.noteDeleted(`test-${index}`);
  }
  expect(store.definitions.values('trace-ids').length).toBeLessThan(1100);
  expect(afterCrash('busy')).toBeGreaterThan(400);
});
