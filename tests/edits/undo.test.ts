import { expect, test } from 'vitest';
import { exchange, queue, useVhosts } from './support.ts';

const vhostWith = useVhosts();
const binding = { source: 'amq.direct', destination: 'q', routingKey: 'k' };
const actor = { kind: 'producer', name: 'p', exchange: 'amq.direct', running: false };
const CASES = [
  ['a queue', { do: 'create', definition: queue('z') }, { do: 'delete', kind: 'queue', name: 'z' }],
  ['an exchange', { do: 'create', definition: exchange('z') }, { do: 'delete', kind: 'exchange', name: 'z' }],
  ['a binding', { do: 'bind', binding }, { do: 'unbind', binding }],
  ['a built-in client', { do: 'add-actor', actor }, { do: 'remove-actor', name: 'p' }],
] as const;

test.each(CASES)('undo asks before it deletes %s that was made again alike', async (_, add, remove) => {
  const { edit, attempt, plan } = await vhostWith({ queues: [{ name: 'q' }] });
  const { undo } = await edit(add);
  await edit(remove);
  await edit(add);
  expect((await attempt(undo)).status).toBe(412);
  const { losses } = await plan(...undo);
  expect(losses).toMatchObject([{ isRemade: true }]);
  expect((await attempt(undo, losses)).status).toBe(200);
});

test.each(CASES)('undo knows %s that another undo brought back as its own', async (_, add, remove) => {
  const { edit, attempt } = await vhostWith({ queues: [{ name: 'q' }] });
  const [added, removed] = [await edit(add), await edit(remove)];
  expect((await attempt(removed.undo)).status).toBe(200);
  expect((await attempt(added.undo)).status).toBe(200);
});

test('changes are undone in turn without a question, until a client declares the queue anew', async () => {
  const { edit, attempt, client } = await vhostWith();
  const change = { do: 'redeclare', definition: queue('q', { arguments: { 'x-max-length': 5 } }) };
  const create = { do: 'create', definition: queue('q') };
  const edits = [await edit(create), await edit({ do: 'bind', binding }), await edit(change), await edit(change)];
  for (const { undo } of edits.reverse()) expect((await attempt(undo)).status).toBe(200);

  await edit(create);
  const { undo } = await edit(change);
  const channel = await client();
  await channel.deleteQueue('q');
  await channel.assertQueue('q', { maxLength: 5 });
  expect((await attempt(undo)).status).toBe(412);
});
