import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { launch, runToEnd, scratchDir } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

const script = (body) => [process.execPath, '--input-type=module', '-e', body];
const run = (args, env = {}) => runToEnd(process.execPath, [CLI, 'run', ...args], { env });
const publishing = (key) =>
  script(`
    const client = await (await import('amqplib')).connect(process.env.AMQP_URL);
    const channel = await client.createConfirmChannel();
    await channel.assertQueue('q');
    channel.sendToQueue('${key}', Buffer.from('hello'));
    await channel.waitForConfirms();
    await channel.get('q', { noAck: true });
    await client.close();`);

test('prints a loss, which fails only a strict run', async () => {
  const login = { RABBITMQ_DEFAULT_USER: 'ann', RABBITMQ_DEFAULT_PASS: 'p/w' };
  const [plain, strict, clean] = await Promise.all([
    run(['--', ...publishing('nobody')]),
    run(['--strict', '--', ...publishing('nobody')]),
    run(['--strict', ...publishing('q')], login),
  ]);
  expect([plain.code, strict.code, clean.code]).toEqual([0, 1, 0]);
  expect(plain.output).toMatch(/coach, loss.*nobody.*Warren found 1 error or loss/s);
  expect(clean.output).toContain('Warren found no errors or losses.');
});

test('gives the HTTP address, passes the status on and leaves nothing behind', async () => {
  const temporary = scratchDir();
  const env = { TMPDIR: temporary, TEMP: temporary };
  const asking = script(`
    const headers = { authorization: 'Basic ' + btoa('guest:guest') };
    process.exitCode = (await fetch(process.env.WARREN_HTTP_URL + '/api/overview', { headers })).ok ? 7 : 8;`);
  const [failed, missing] = await Promise.all([run(['--strict', '--', ...asking], env), run(['no-such-program'], env)]);
  expect(failed.code).toBe(7);
  expect(missing).toEqual({ code: 127, output: '"no-such-program" could not be started: there is no such program.\n' });
  expect(readdirSync(temporary)).toEqual([]);
});

test('fails for a command that is empty, as an unset variable makes it', async () => {
  expect(await run(['--', ''])).toEqual({ code: 127, output: 'The name of the program to run is empty.\n' });
});

test('counts a loss in a vhost that was deleted at once, and made again', async () => {
  const losing = script(`
    const headers = { authorization: 'Basic ' + btoa('guest:guest') };
    const api = (method, path) => fetch(process.env.WARREN_HTTP_URL + '/api/' + path, { method, headers });
    await api('PUT', 'vhosts/own');
    const channel = await (await (await import('amqplib')).connect(process.env.AMQP_URL.replace('%2F', 'own'))).createConfirmChannel();
    channel.connection.on('error', () => undefined);
    channel.publish('amq.direct', 'nowhere', Buffer.from(''));
    await channel.waitForConfirms();
    await api('DELETE', 'vhosts/own');
    await api('PUT', 'vhosts/own');`);
  expect(await run(['--strict', '--', ...losing])).toEqual({
    code: 1,
    output: expect.stringContaining('1 error or loss'),
  });
});

test('passes a signal on to the command, and still cleans up', async () => {
  const temporary = scratchDir();
  const waiting = script("console.log('ready'); setInterval(() => {}, 1000);");
  const program = launch(process.execPath, [CLI, 'run', '--', ...waiting], { env: { TMPDIR: temporary } });
  await expect.poll(() => program.output).toContain('ready');
  program.child.kill('SIGTERM');
  expect([await program.ended, readdirSync(temporary)]).toEqual([143, []]);
});
