import { randomBytes } from 'node:crypto';
import { parseJson, rabbitJson, type TakeawayCode } from '../../contract/index.ts';
import { FULL_PERMISSION, hashPassword, type Vhost } from '../../core/index.ts';
import { vhostOf } from '../access.ts';
import { definitionsJson, versionsOf, vhostDefinition } from '../definitions/export.ts';
import { parametersFrom } from '../topology/parameters.ts';
import type { Routes, Services } from '../services.ts';
import { userView } from '../users/users.ts';
import { concernsOf, withChanges } from './concerns.ts';
import { type Contents, gather, USERNAME, usersOf } from './contents.ts';
import { projectFiles } from './project.ts';

/** Past this, compressing would hold up the broker's thread for longer than the download saves. */
const MOST_COMPRESSED_BYTES = 2 ** 20;

const secret = (): string => randomBytes(16).toString('hex');

function definitionsOf(vhost: Vhost, contents: Contents, password: string): Promise<Buffer[]> {
  const { permissions, topic_permissions, operatorPolicies, limits: limitList, ...topology } = contents;
  const limits = Object.fromEntries(limitList.map(({ name, value }) => [name, value]));
  const { passwordHash, hashingAlgorithm } = hashPassword(password);
  const head = {
    ...versionsOf(vhost.broker),
    vhosts: [{ ...vhostDefinition(vhost), limits }],
    users: [
      { name: USERNAME, password_hash: passwordHash, hashing_algorithm: hashingAlgorithm, tags: ['administrator'] },
      ...usersOf(vhost).map(userView),
    ],
    permissions: [{ user: USERNAME, vhost: vhost.name, ...FULL_PERMISSION }, ...permissions],
    topic_permissions,
  };
  return definitionsJson(head, { parameters: parametersFrom(vhost.name, operatorPolicies, limits), ...topology });
}

async function zipOf(vhost: Vhost, changes: TakeawayCode[]): Promise<Uint8Array<ArrayBuffer>> {
  const { zipSync } = await import('fflate');
  const password = secret();
  const contents = withChanges(vhost, await gather(vhost), changes);
  const definitions = Buffer.concat(await definitionsOf(vhost, contents, password));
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

export function addTakeawayRoutes(routes: Routes, { broker }: Services): void {
  routes.on('GET /warren/takeaway/:vhost', async (c) => {
    const vhost = vhostOf(c, broker);
    return concernsOf(vhost, await gather(vhost));
  });

  routes.on('POST /warren/takeaway/:vhost', async (c, { body: { changes } }) =>
    c.body(await zipOf(vhostOf(c, broker), changes), 200, { 'content-type': 'application/zip' }),
  );
}
