import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { summary, useVhosts } from './support.ts';

const vhostWith = useVhosts();

test('deleting a user counts what their connections take along, and loses no more than was shown', async () => {
  const { warren, vhost, as, publish, client } = await vhostWith();
  await as({});
  await (await client()).assertQueue('not-theirs', { exclusive: true });
  const address = Object.assign(new URL(warren.amqpUrl(vhost)), { username: vhost, password: 'secret' });
  const connection = (await connect(address.href)).on('error', () => undefined);
  await (await connection.createChannel()).assertQueue('own', { exclusive: true });
  await publish('', 'own', 3);
  const url = `/api/warren/user-deletion/${vhost}`;
  const plan = await warren.api('GET', url);
  expect(summary(plan)).toEqual({
    [`user ${vhost} deleted`]: { permissions: 1, connections: 1 },
    'queue own owner-closed': { ready: 3 },
  });
  const headers = { authorization: `Basic ${btoa(`${vhost}:secret`)}` };
  expect((await fetch(warren.httpUrl + url, { headers })).status).toBe(403);

  await publish('', 'own');
  expect((await warren.request('POST', url, { shown: plan.losses })).status).toBe(412);
  expect((await warren.request('POST', url, { shown: (await warren.api('GET', url)).losses })).status).toBe(204);
  expect((await warren.request('GET', `/api/users/${vhost}`)).status).toBe(404);
});

test('deleting a user names their lesson vhosts, with the messages in them', async () => {
  const { warren, vhost: name, as } = await vhostWith();
  await as({});
  const headers = { authorization: `Basic ${btoa(`${name}:secret`)}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ type: 'open' });
  await fetch(`${warren.httpUrl}/api/warren/lessons/hello-world/play`, { method: 'POST', headers, body });
  const own = `lesson-hello-world.${name}`;
  const connection = await connect(
    Object.assign(new URL(warren.amqpUrl(own)), { username: name, password: 'secret' }).href,
  );
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue('mine');
  channel.sendToQueue('mine', Buffer.from('kept'));
  await channel.waitForConfirms();
  await connection.close();
  const plan = await warren.api('GET', `/api/warren/user-deletion/${name}`);
  expect(summary(plan)).toMatchObject({ [`vhost ${own} deleted`]: { ready: 1 } });
});

test('only an administrator deletes an operator policy, and is told what the next one trims', async () => {
  const { warren, vhost, as, publish, plan, edit, depth } = await vhostWith({ queues: [{ name: 'q' }] });
  for (const [name, priority, most] of [
    ['wide', 2, 9],
    ['narrow', 1, 2],
  ]) {
    const policy = { pattern: '', priority, 'apply-to': 'queues', definition: { 'max-length': most } };
    await warren.api('PUT', `/api/operator-policies/${vhost}/${name}`, policy);
  }
  await publish('', 'q', 5);
  const change = { do: 'delete-operator-policy', name: 'wide' };
  expect(await (await (await as({}, 'policymaker'))(change)).text()).toContain("needs the tag 'administrator'");
  expect(summary(await plan(change))).toEqual({ 'policy wide deleted': {}, 'queue q trimmed': { ready: 3 } });
  await edit(change);
  expect(await depth('q')).toBe(2);
});
