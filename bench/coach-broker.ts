import { createServer, type AddressInfo } from 'node:net';
import { startEngine } from '#broker';

// The broker that `coach.ts` measures. Warren has no setting that turns tracing and the coach off, so this does it.
const [dataDir = '', mode] = process.argv.slice(2);
const log = { info: (): void => undefined, warn: console.warn, error: console.error };
const { broker, amqp, insight } = await startEngine({ dataDir, log, settings: {} });
if (mode === 'unwatched') {
  insight.stop();
  broker.observer = {};
}
const server = createServer((socket) => amqp.accept(socket));
server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
process.on('disconnect', () => process.exit());
