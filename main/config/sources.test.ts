import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeCertificate } from '../../tests/support/certificates.ts';
import { scratchDir } from '../../tests/support/scratch.ts';
import { loadConfig } from './load.ts';

function folderOf(files: Record<string, string>): string {
  const dir = scratchDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return dir;
}

test.each([
  ['rabbitmq.conf', '/in/container/definitions.json', 'definitions.json'],
  ['rabbitmq.conf', '/in/container/shop/definitions.json', 'shop/definitions.json'],
  ['rabbitmq.conf', 'Q:\\RabbitMQ\\definitions.json', 'definitions.json'],
  ['conf.d/10.conf', '/in/container/definitions.json', 'definitions.json'],
])('from %s, takes the longest end of %s that is there, and says so', (file, written, found) => {
  const dir = folderOf({
    [file]: `load_definitions = ${written}`,
    'definitions.json': '',
    'shop/definitions.json': '',
  });
  expect(loadConfig(join(dir, file), {})).toMatchObject({
    definitionsFile: join(dir, found),
    warnings: [expect.stringContaining(`using ${join(dir, found)}, since ${written} is not on this machine`)],
  });
});

test('says what to pass for definitions that are not there, and starts when that is passed', () => {
  const dir = folderOf({
    'rabbitmq.conf': 'load_definitions = /in/container/definitions.json',
    'shop-definitions.json': '',
  });
  const [file, likely] = [join(dir, 'rabbitmq.conf'), join(dir, 'shop-definitions.json')];
  expect(() => loadConfig(file, {})).toThrow(`--definitions ${likely}`);
  expect(loadConfig(file, {}, likely)).toMatchObject({ definitionsFile: likely, warnings: [] });
});

test("takes a container's certificates from beside the file", async () => {
  const lines =
    'listeners.ssl.1 = 5671\nssl_options.certfile = /in/certs/one.pem\nssl_options.keyfile = /in/certs/one-key.pem';
  const dir = folderOf({ 'rabbitmq.conf': lines, 'certs/.keep': '' });
  const { cert, key } = await writeCertificate(join(dir, 'certs'), 'one');
  expect(loadConfig(join(dir, 'rabbitmq.conf'), {}).tls.context).toEqual({ cert, key });
});

test('reads a whole folder as RabbitMQ does, and names what a single file leaves unread', () => {
  const dir = folderOf({
    'rabbitmq.conf': 'heartbeat = 1\nframe_max = 8192\nchannel_max = 1',
    'rabbitmq-env.conf': 'export A=b',
    'conf.d/20.conf': 'heartbeat = 3',
    'conf.d/10.conf': 'heartbeat = 2',
    'advanced.config': '[{rabbit, [{channel_max, 4}]}].',
  });
  expect(loadConfig(dir, {})).toMatchObject({
    broker: { heartbeatSeconds: 3, frameMax: 8192, channelMax: 4 },
    warnings: [],
  });
  expect(loadConfig(join(dir, 'rabbitmq.conf'), {}).warnings).toEqual(
    Array(3).fill(expect.stringContaining(`--config ${dir}`)),
  );
});

test('follows includes, even in a circle', () => {
  const dir = folderOf({
    'a.conf': 'heartbeat = 1\ninclude more/*.conf # the rest\nframe_max = 8192',
    'more/b.conf': 'heartbeat = 2\nframe_max = 4096\ninclude ../a.conf',
    'more/b.conf.off': 'heartbeat = 3',
    'lost.conf': 'include gone.conf',
  });
  expect(loadConfig(join(dir, 'a.conf'), {}).broker).toEqual({ heartbeatSeconds: 2, frameMax: 8192 });
  expect(() => loadConfig(join(dir, 'lost.conf'), {})).toThrow(/lost\.conf:1: gone\.conf was not found/);
});
