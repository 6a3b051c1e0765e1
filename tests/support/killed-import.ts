import { statSync } from 'node:fs';
import { join } from 'node:path';
import { serveWarren } from './serve.ts';

/** About what one of each kind adds to `definitions.log`. */
const BYTES_EACH = 2000;

function fileOf(count) {
  const each = (make) => Array.from({ length: count }, (_, n) => make(`n${n}`, n % 2 ? '/' : `v${n % 50}`));
  return {
    vhosts: Array.from({ length: 50 }, (_, n) => ({ name: `v${n}` })),
    users: each((name) => ({ name, password: name })),
    permissions: each((user, vhost) => ({ user, vhost, configure: '', write: '', read: '.*' })),
    policies: each((name, vhost) => ({ name, vhost, pattern: `^${name}$`, definition: { 'max-length': 5 } })),
    exchanges: each((name, vhost) => ({ name, vhost, type: 'topic' })),
    queues: each((name, vhost) => ({ name, vhost, arguments: { 'x-message-ttl': 60_000 } })),
    bindings: each((name, vhost) => ({ vhost, source: name, destination: name, destination_type: 'queue' })),
  };
}

/**
 * Kills a broker once about this share of an import of `count` of everything has been written, and starts it again.
 * Resolves with `all` or `nothing`, or with the counts of what an import of the same file would still have to make.
 */
export async function killDuringImport(count, share) {
  const warren = await serveWarren();
  try {
    const file = fileOf(count);
    const journal = join(warren.dataDir, 'definitions.log');
    const stillToMake = async () => {
      const { counts } = await warren.api('POST', '/api/warren/definitions?preview=true', file);
      return Object.values(counts).map(({ created, replaced }) => created + replaced);
    };
    const everything = await stillToMake();
    let isOver = false;
    const importing = Promise.allSettled([warren.request('POST', '/api/definitions', file)]).then(
      () => (isOver = true),
    );
    while (!isOver && statSync(journal).size < share * count * BYTES_EACH) await new Promise(setImmediate);
    await warren.kill('SIGKILL');
    await importing;
    await warren.start();
    const left = await stillToMake();
    if (left.every((kind) => kind === 0)) return 'all';
    return String(left) === String(everything) ? 'nothing' : String(left);
  } finally {
    await warren.stop();
  }
}
