// A broker with tiny log files that sends itself SIGKILL at a chosen disk operation of its recovery or of a compaction.
import { PROTOCOLS } from '../../broker/listeners.ts';
import { Transport } from '../../broker/transport/index.ts';
import { Broker } from '../../broker/core/index.ts';
import { realDisk } from '../../broker/storage/disk.ts';
import { openStore } from '../../broker/storage/index.ts';

const [dataDir, moment, steps] = process.argv.slice(2);
let countdown = Number(steps);
let phase = 'recovery';

function step(operation, path) {
  const compacting = path.endsWith('.tmp') || operation === 'remove';
  const counts = phase === moment && (moment === 'recovery' || compacting);
  if (counts && --countdown === 0) process.kill(process.pid, 'SIGKILL');
}

const stepping = (target, pathOf) =>
  Object.fromEntries(
    Object.keys(target).map((operation) => [
      operation,
      async (...args) => {
        step(operation, pathOf(args));
        const result = await target[operation](...args);
        return result ? stepping(result, () => pathOf(args)) : undefined;
      },
    ]),
  );

const log = { info() {}, warn() {}, error: (facts, text) => console.error(text, facts) };
const store = await openStore(dataDir, log, { disk: stepping(realDisk, ([path]) => path), segmentBytes: 32 * 1024 });
const broker = await Broker.open({ store, log });
phase = 'audit';
process.stdin.on('data', () => (phase = 'compaction')).on('end', () => process.exit(1));
setInterval(() => broker.vhosts.get('/').messages.maintain(), 15);
const transport = new Transport(broker, PROTOCOLS);
const listener = transport
  .createServer('amqp')
  .listen(0, '127.0.0.1', () => console.log(String(listener.address().port)));
