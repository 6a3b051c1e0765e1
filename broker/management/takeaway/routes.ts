import { randomBytes } from 'node:crypto';
import {
  parseBody,
  parseJson,
  rabbitJson,
  type TakeawayCode,
  type TakeawayConcern,
  takeawaySchema,
} from '../../contract/index.ts';
import { FULL_PERMISSION, hashPassword, type Vhost } from '../../core/index.ts';
import { only, vhostOf } from '../access.ts';
import { contentsOf, definitionsJson, isExportable, versionsOf, vhostDefinition } from '../definitions/export.ts';
import { permissionsOf, topicPermissionsOf } from '../permissions.ts';
import type { Routes, Services } from '../services.ts';
import { userView } from '../users.ts';
import { concernsOf, withChanges } from './concerns.ts';
import { projectFiles } from './project.ts';

const USERNAME = 'warren-admin';
/** Past this, compressing would hold up the broker's thread for longer than the download saves. */
const MOST_COMPRESSED_BYTES = 2 ** 20;

const secret = (): string => randomBytes(16).toString('hex');

/** RabbitMQ makes no default user when it loads definitions, and `guest` could not log in through Docker anyway. */
function accessOf({ name: vhost, broker }: Vhost, password: string): object {
  const users = broker.users
    .list()
    .filter(({ name, permissions }) => name !== 'guest' && name !== USERNAME && permissions.has(vhost));
  const { passwordHash, hashingAlgorithm } = hashPassword(password);
  const isHere = (permission: { vhost: string }): boolean => permission.vhost === vhost;
  return {
    users: [
      { name: USERNAME, password_hash: passwordHash, hashing_algorithm: hashingAlgorithm, tags: ['administrator'] },
      ...users.map(userView),
    ],
    permissions: [{ user: USERNAME, vhost, ...FULL_PERMISSION }, ...users.flatMap(permissionsOf).filter(isHere)],
    topic_permissions: users.flatMap(topicPermissionsOf).filter(isHere),
  };
}

async function zipOf(vhost: Vhost, changes: TakeawayCode[]): Promise<Uint8Array<ArrayBuffer>> {
  const { zipSync } = await import('fflate');
  const password = secret();
  const contents = withChanges(await contentsOf([vhost]), changes);
  const head = { ...versionsOf(vhost.broker), vhosts: [vhostDefinition(vhost)], ...accessOf(vhost, password) };
  const definitions = Buffer.concat(await definitionsJson(head, contents));
  const needsHash = contents.exchanges.some(({ type }) => type === 'x-consistent-hash');
  const plugins = ['rabbitmq_management', ...(needsHash ? ['rabbitmq_consistent_hash_exchange'] : [])];
  const texts = Object.entries(
    projectFiles({ vhost: vhost.name, username: USERNAME, password, cookie: secret(), plugins }),
  );
  const isSmall = definitions.length <= MOST_COMPRESSED_BYTES;
  const files = {
    ...Object.fromEntries(texts.map(([name, text]) => [name, Buffer.from(text)])),
    'definitions.json': isSmall ? Buffer.from(`${rabbitJson(parseJson(definitions.toString()), 2)}\n`) : definitions,
  };
  return new Uint8Array(zipSync(files, { level: isSmall ? 6 : 0 }));
}

/** "Take it to RabbitMQ". */
export function addTakeawayRoutes(routes: Routes, { broker }: Services): void {
  routes.get('/warren/takeaway/:vhost', only('administrator'), async (c) => {
    const vhost = vhostOf(c, broker);
    const names = [...vhost.queues.values()].filter((queue) => !isExportable(queue)).map(({ name }) => name);
    const leftOut: TakeawayConcern[] = names.length > 0 ? [{ code: 'exclusive-queue', severity: 'note', names }] : [];
    return c.json([...concernsOf(await contentsOf([vhost])), ...leftOut]);
  });

  routes.post('/warren/takeaway/:vhost', only('administrator'), async (c) => {
    const { changes } = await parseBody(c.req, takeawaySchema);
    return c.body(await zipOf(vhostOf(c, broker), changes), 200, { 'content-type': 'application/zip' });
  });
}
