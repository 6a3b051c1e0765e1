import { z } from 'zod';
import { ApiError, type ApiUser, describeLeftOut, userRequestSchema } from '../../contract/index.ts';
import {
  type Credential,
  hashPassword,
  isUsable,
  passwordMatches,
  type User,
  type UserChange,
} from '../../core/index.ts';
import { param, userOf } from '../access.ts';
import { checkAdministratorRemains } from './administrators.ts';
import { checkLimits, USER_LIMITS } from './limits.ts';
import { byName } from '../replies/order.ts';
import { nameOf, replyDone, replyList, replyOne } from '../replies/reply.ts';
import type { Routes, Services } from '../services.ts';

export type UserChanges = UserChange & { credential: Credential; tags: string[] };

export function userView({ name, passwordHash, hashingAlgorithm, tags, limits }: User): ApiUser {
  return { name, password_hash: passwordHash, hashing_algorithm: hashingAlgorithm, tags, limits };
}

/** As in RabbitMQ, a user given neither a password nor its hash is left with no password. */
export function userChanges(request: z.output<typeof userRequestSchema>): UserChanges {
  const { password, password_hash: passwordHash, tags } = request;
  if (password !== undefined && typeof passwordHash === 'string')
    throw new ApiError(400, 'both_password_and_password_hash_are_provided');
  const hashingAlgorithm = request.hashing_algorithm ?? 'rabbit_password_hashing_sha256';
  const credential = password
    ? hashPassword(password, hashingAlgorithm)
    : { passwordHash: passwordHash ?? '', hashingAlgorithm };
  return { credential, tags, limits: request.limits && checkLimits(USER_LIMITS, request.limits) };
}

export function addUserRoutes(routes: Routes, { broker }: Services): void {
  const { users } = broker;

  routes.on('GET /whoami', (c) => ({ name: c.var.user.name, tags: c.var.user.tags, is_internal_user: true }));
  routes.on('GET /users', (c) => replyList(c, byName(users.list()), userView, nameOf));
  routes.on('GET /users/without-permissions', (c) => {
    const unpermitted = byName(users.list()).filter(({ permissions }) => permissions.size === 0);
    return replyList(c, unpermitted, userView, nameOf);
  });

  routes.on('POST /users/bulk-delete', (c, { body: { users: names } }) => {
    checkAdministratorRemains(broker, c.var.user, new Map(names.map((name) => [name, undefined])));
    for (const name of names) {
      const user = users.get(name);
      if (user) users.delete(user);
    }
    return replyDone(c, broker);
  });

  routes.on('GET /users/:user', (c) => replyOne(c, userOf(c, broker), userView));

  routes.on('PUT /users/:user', (c, { body: request }) => {
    const changes = userChanges(request);
    const name = param(c, 'user');
    const isNew = !users.get(name);
    const { credential, tags } = changes;
    checkAdministratorRemains(broker, c.var.user, new Map([[name, { ...credential, tags }]]));
    users.put(name, changes);
    if (credential.passwordHash !== '' && !isUsable(credential))
      broker.log.warn(
        {},
        describeLeftOut({ kind: 'password', name, why: 'unusable-hash', keys: [credential.hashingAlgorithm] }),
      );
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /users/:user', (c) => {
    const user = userOf(c, broker);
    checkAdministratorRemains(broker, c.var.user, new Map([[user.name, undefined]]));
    users.delete(user);
    return replyDone(c, broker);
  });

  routes.on('GET /auth/hash_password/:password', (c) => ({ ok: hashPassword(param(c, 'password')).passwordHash }));

  routes.on('POST /warren/authenticate/:user', (c, { body: { password } }) => {
    const name = param(c, 'user');
    const user = users.get(name);
    if (!user || !passwordMatches(user, password))
      throw new ApiError(400, `failed to authenticate user "${name}": invalid credentials`);
  });
}
