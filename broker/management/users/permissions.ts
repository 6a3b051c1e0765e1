import { ApiError, type ApiPermission, type ApiTopicPermission } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { param, userOf, vhostOf } from '../access.ts';
import { found, notFound } from '../replies/errors.ts';
import { byName, compareText } from '../replies/order.ts';
import { replyDone, replyOne, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export function permissionsOf({ name: user, permissions }: User): ApiPermission[] {
  return [...permissions].map(([vhost, permission]) => ({ user, vhost, ...permission }));
}

export function topicPermissionsOf({ name: user, topicPermissions }: User): ApiTopicPermission[] {
  return [...topicPermissions].flatMap(([vhost, byExchange]) =>
    [...byExchange].map(([exchange, permission]) => ({ user, vhost, exchange, ...permission })),
  );
}

export function addPermissionRoutes(routes: Routes, { broker }: Services): void {
  const { users } = broker;

  /** The user, the vhost and the exchange in the path narrow the rows, as far as it names them. */
  function matching<Row extends { vhost: string; exchange?: string }>(c: Call, rowsOf: (user: User) => Row[]): Row[] {
    const { user, vhost, exchange } = c.req.param() as Partial<Record<string, string>>;
    if (vhost !== undefined) vhostOf(c, broker);
    return (user === undefined ? byName(users.list()) : [userOf(c, broker)])
      .flatMap(rowsOf)
      .filter((row) => row.vhost === (vhost ?? row.vhost) && row.exchange === (exchange ?? row.exchange))
      .sort((a, b) => compareText(a.vhost, b.vhost));
  }

  function grantee(c: Call): [User, string] {
    const [user, vhost] = [users.get(param(c, 'user')), param(c, 'vhost')];
    if (!user || !broker.vhosts.has(vhost)) throw new ApiError(400, 'vhost_or_user_not_found');
    return [user, vhost];
  }

  function existingTopicPermissions(c: Call): ApiTopicPermission[] {
    const rows = matching(c, topicPermissionsOf);
    if (rows.length === 0) throw notFound();
    return rows;
  }

  routes.on(['GET /permissions', 'GET /vhosts/:vhost/permissions', 'GET /users/:user/permissions'], (c) =>
    replyRows(c, matching(c, permissionsOf)),
  );
  routes.on('GET /permissions/:vhost/:user', (c) => replyOne(c, found(matching(c, permissionsOf)[0]), (row) => row));

  routes.on('PUT /permissions/:vhost/:user', (c, { body: permission }) => {
    const [user, vhost] = grantee(c);
    const isNew = !user.permissions.has(vhost);
    users.setPermission(user, vhost, permission);
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /permissions/:vhost/:user', (c) => {
    users.setPermission(userOf(c, broker), found(matching(c, permissionsOf)[0]).vhost, undefined);
    return replyDone(c, broker);
  });

  routes.on(
    ['GET /topic-permissions', 'GET /vhosts/:vhost/topic-permissions', 'GET /users/:user/topic-permissions'],
    (c) => replyRows(c, matching(c, topicPermissionsOf)),
  );
  routes.on(['GET /topic-permissions/:vhost/:user', 'GET /topic-permissions/:vhost/:user/:exchange'], (c) =>
    replyRows(c, existingTopicPermissions(c)),
  );

  routes.on(['PUT /topic-permissions/:vhost/:user', 'PUT /topic-permissions/:vhost/:user/:exchange'], (c, { body }) => {
    const { exchange, ...permission } = body;
    const [user, vhost] = grantee(c);
    const isNew = !user.topicPermissions.get(vhost)?.size;
    users.setTopicPermission(user, vhost, exchange, permission);
    return replyDone(c, broker, isNew);
  });

  routes.on(['DELETE /topic-permissions/:vhost/:user', 'DELETE /topic-permissions/:vhost/:user/:exchange'], (c) => {
    for (const { vhost, exchange } of existingTopicPermissions(c))
      users.setTopicPermission(userOf(c, broker), vhost, exchange, undefined);
    return replyDone(c, broker);
  });
}
