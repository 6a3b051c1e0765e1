// Runs a command against a throw-away Warren: `{amqp}`, `{amqps}` and `{http}` in its arguments become the ports.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { serveWarren } from '../tests/support/serve.ts';

const warren = await serveWarren();
try {
  const [command = '', ...args] = process.argv
    .slice(2)
    .map((arg) =>
      arg.replace(/\{(amqps?|http)\}/g, (_, name: keyof typeof warren.ports) => String(warren.ports[name])),
    );
  const [code] = (await once(spawn(command, args, { stdio: 'inherit' }), 'exit')) as [number | null];
  process.exitCode = code ?? 1;
} finally {
  await warren.stop();
}
