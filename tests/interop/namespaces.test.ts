// Two network namespaces of the test's own, joined by a veth pair: one for Warren, one for another machine.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runToEnd, scratchWarren } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

const [HERE, THERE] = ['here', 'there'].map((side) => `warren-${side}-${process.pid}`);
const ADDRESS = '10.77.0.1';
const ip = (line: string) => execFileSync('ip', line.split(' '));
const nodeIn = (namespace: string) => ['ip', 'netns', 'exec', namespace, process.execPath];

const VISITOR = `
import { readFileSync } from 'node:fs';
import { connect } from 'amqplib';
const { host, ports, caFile, login, change } = JSON.parse(process.argv[1]);
const failure = (error) => /403/.exec(error.message)?.[0] ?? error.code ?? error.cause?.code;
const amqp = (scheme) => connect(scheme + '://' + login + '@' + host + ':' + ports[scheme], { ca: [readFileSync(caFile)] })
  .then((client) => client.close()).then(() => 'in', failure);
const http = await fetch('http://' + host + ':' + ports.http + '/api/warren/' + (change ? 'settings/access' : 'status'), {
  headers: { authorization: 'Basic ' + btoa(login) },
  ...(change && { method: 'PUT', body: JSON.stringify(change) }),
}).then((response) => response.status, failure);
console.log(JSON.stringify(change ? http : [await amqp('amqp'), await amqp('amqps'), http]));
`;

async function visit(namespace: string, { ports, caFile }, login: string, change?) {
  const host = namespace === HERE ? '127.0.0.1' : ADDRESS;
  const [command, ...args] = nodeIn(namespace);
  const errand = JSON.stringify({ host, ports, caFile, login, change });
  return JSON.parse((await runToEnd(command, [...args, '--input-type=module', '-e', VISITOR, errand])).output);
}

const serve = (options = {}) => scratchWarren({ command: [...nodeIn(HERE), CLI], ...options });
const SHUT = ['ECONNREFUSED', 'ECONNREFUSED', 'ECONNREFUSED'];
const REFUSED = ['403', '403', 401];
const ADMITTED = ['in', 'in', 200];

describe.runIf(process.platform === 'linux' && process.getuid() === 0)('another machine (needs root on Linux)', () => {
  beforeAll(() => {
    for (const namespace of [HERE, THERE]) ip(`netns add ${namespace}`);
    ip(`-n ${HERE} link add wire type veth peer name wire netns ${THERE}`);
    for (const [index, namespace] of [HERE, THERE].entries()) {
      ip(`-n ${namespace} address add 10.77.0.${index + 1}/24 dev wire`);
      for (const link of ['lo', 'wire']) ip(`-n ${namespace} link set ${link} up`);
    }
  });
  afterAll(() => {
    for (const namespace of [HERE, THERE]) ip(`netns delete ${namespace}`);
  });

  test('gets in only while the setting is on, and never as guest', async () => {
    const warren = await serve();
    expect(await visit(THERE, warren, 'guest:guest')).toEqual(SHUT);

    const opening = { open: true, username: 'team', password: 'long-enough', names: [ADDRESS] };
    expect(await visit(HERE, warren, 'guest:guest', { ...opening, username: 'guest' })).toBe(400);
    expect(await visit(HERE, warren, 'guest:guest', opening)).toBe(200);
    expect(await visit(THERE, warren, 'team:long-enough')).toEqual(ADMITTED);
    expect(await visit(THERE, warren, 'guest:guest')).toEqual(REFUSED);
    expect(await visit(HERE, warren, 'guest:guest')).toEqual(ADMITTED);

    await warren.restart();
    expect(await visit(THERE, warren, 'team:long-enough')).toEqual(ADMITTED);
    expect(await visit(HERE, warren, 'guest:guest', { open: false })).toBe(200);
    expect(await visit(THERE, warren, 'team:long-enough')).toEqual(SHUT);
  });

  test('gets in through --host once a login other than guest exists, also where there is no IPv6', async () => {
    ip(`-n ${HERE} -6 address flush dev lo`);
    const args = ['--host', '0.0.0.0'];
    await expect(serve({ args })).rejects.toThrow(/exited with 1:[^]*login other than guest/);
    const warren = await serve({ args, env: { RABBITMQ_DEFAULT_USER: 'team', RABBITMQ_DEFAULT_PASS: 'long-enough' } });
    expect(await visit(THERE, warren, 'team:long-enough')).toEqual(ADMITTED);
  });
});
