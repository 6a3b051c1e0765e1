import { expect, test } from 'vitest';
import { runToEnd, scratchWarren } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';
import { numbered, openStreams, publishing, STREAM_PLUGIN } from '../support/stream-client.ts';

test('the HTTP API and ctl show stream clients to those who may see them, and manage super streams', async () => {
  const warren = await scratchWarren(STREAM_PLUGIN);
  const ctl = async (line) =>
    (await runToEnd(process.execPath, [CLI, 'ctl', '-s', '--data-dir', warren.dataDir, ...line.split(' ')])).output;
  const api = (path) => warren.api('GET', `/api/stream/${path}`);
  const client = await publishing(warren, { reference: 'shop' });
  for (const from of [1, 3]) await client.confirmed(0, numbered(from, 2));
  for (const id of [0, 1])
    await client.subscribe(id, 's', 'first', 1, { name: 'app', 'single-active-consumer': 'true' });
  client.answer((await client.take('consumerUpdate'))[0], 'none');
  await client.take('deliver');
  client.store('app', 's', 1);
  await client.offset('app', 's');

  expect(await api('consumers/%2F/s')).toMatchObject([
    { subscription_id: 0, consumed: 2, offset: 1, offset_lag: 2, credits: 0, activity_status: 'single_active' },
    { subscription_id: 1, consumed: 0, active: false, activity_status: 'waiting' },
  ]);
  expect(await api('%2F/s/tracking')).toEqual({ offsets: { app: 1 }, writers: { shop: 4 } });
  expect(
    await Promise.all(
      ['list_stream_publishers', 'list_stream_consumer_groups', 'list_stream_tracking s --writer'].map(ctl),
    ),
  ).toEqual(['0\ts\tshop\t4\t4\t0\n', 's\tapp\t-1\t2\n', 'writer\tshop\t4\n']);

  await Promise.all(
    [
      'reset_offset --stream s --reference app',
      'add_super_stream x --binding-keys eu,us --max-age PT2M --max-length-bytes 2gb',
    ].map(ctl),
  );
  expect(await client.offset('app', 's')).toEqual({ code: 'ok', value: 0 });
  expect((await warren.api('GET', '/api/queues/%2F/x-us')).arguments).toMatchObject({
    'x-max-age': '120s',
    'x-max-length-bytes': 2e9,
  });
  await ctl('delete_super_stream x');
  expect((await warren.api('GET', '/api/queues')).map(({ name }) => name)).toEqual(['s']);

  await warren.api('PUT', '/api/users/ann', { password: 'ann', tags: 'management' });
  await warren.api('PUT', '/api/permissions/%2F/ann', { configure: '', write: '', read: '' });
  const asAnn = (path, init?) =>
    fetch(`${warren.httpUrl}/api/stream/${path}`, { headers: { authorization: `Basic ${btoa('ann:ann')}` }, ...init });
  const own = `connections/%2F/${encodeURIComponent((await api('connections'))[0].name)}`;
  for (const path of ['connections', 'publishers', 'consumers/%2F/s'])
    expect(await (await asAnn(path)).json()).toEqual([]);
  for (const path of ['%2F/s/tracking', `${own}/publishers`]) expect((await asAnn(path)).status).toBe(401);
  expect((await asAnn('super-streams/%2F/y', { method: 'PUT', body: '{"partitions":2}' })).status).toBe(401);

  await openStreams(warren);
  expect(await api(`${own}/publishers`)).toMatchObject([{ reference: 'shop', queue: { name: 's', vhost: '/' } }]);
  await warren.api('DELETE', `/api/stream/${own}`);
  expect([await client.ends(), (await api('connections/%2F')).length]).toEqual([true, 1]);
});
