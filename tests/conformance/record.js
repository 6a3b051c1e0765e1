// Writes what RabbitMQ 4 does in each case to `expected/`. No recording is written by hand, or from Warren.
import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Peer } from '../../bench/peers.ts';
import { PLUGINS } from '../../broker/plugins.ts';
import { loadSuites, observe } from './corpus.js';

const only = new RegExp(process.argv[2] ?? '');
const plugins = ['rabbitmq_consistent_hash_exchange', ...PLUGINS.map(({ name }) => name)];
const rabbitmq = await Peer.start('RabbitMQ 4', { plugins });
const ports = { amqp: rabbitmq.ports.port, http: rabbitmq.ports.httpPort, ...rabbitmq.ports.pluginPorts };

async function record([title, run]) {
  const [seen, again] = [await observe(run, ports), await observe(run, ports)];
  const text = JSON.stringify(seen);
  if (/"no reply"|"still open"/.test(text)) throw new Error(`A wait ran out in "${title}": ${text}`);
  if (!isDeepStrictEqual(seen, again)) throw new Error(`"${title}" gave ${text}, and then ${JSON.stringify(again)}`);
  return [title, seen];
}

try {
  for (const { name, cases, recording } of await loadSuites()) {
    if (!only.test(name)) continue;
    const results = await Promise.all(Object.entries(cases).map(record));
    const lines = results.map(([title, seen]) => `${JSON.stringify(title)}: ${JSON.stringify(seen)}`);
    // Prettier lays it out from there.
    writeFileSync(recording, `{\n${lines.join(',\n')}\n}\n`);
    console.log(`${name}: ${results.length} cases`);
  }
} finally {
  await rabbitmq.stop();
}
