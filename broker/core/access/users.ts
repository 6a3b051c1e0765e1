import { createHmac, randomBytes } from 'node:crypto';
import { Refusal } from '../../fields/index.ts';
import { checkShortText } from './names.ts';
import { type Credential, hashPassword, passwordMatches } from './passwords.ts';
import {
  FULL_PERMISSION,
  type Permission,
  permissionPattern,
  type Principal,
  type TopicPermission,
} from './permissions.ts';

const SECTION = 'users';
const NO_PASSWORD: Credential = { passwordHash: '', hashingAlgorithm: 'rabbit_password_hashing_sha256' };

export type UserLimits = Partial<Record<'max-connections' | 'max-channels', number>>;

/** Change one only through `Users`. */
export interface User extends Principal, Credential {
  tags: string[];
  limits: UserLimits;
}

/** What is not given stays as it is. Make a credential with `hashPassword`. */
export interface UserChange {
  credential?: Credential;
  tags?: string[];
  limits?: UserLimits;
  /** Their patterns and vhosts must have been checked. */
  permissions?: [vhost: string, Permission][];
  topicPermissions?: [vhost: string, exchange: string, TopicPermission][];
}

interface StoredUser extends Credential {
  name: string;
  tags: string[];
  limits: UserLimits;
  permissions: [string, Permission][];
  topicPermissions: [string, [string, TopicPermission][]][];
}

interface UserStore {
  values(section: string): unknown[];
  put(section: string, key: string, value: object): void;
  delete(section: string, key: string): void;
}

function newUser(name: string, internal: boolean): User {
  return { name, ...NO_PASSWORD, tags: [], limits: {}, permissions: new Map(), topicPermissions: new Map(), internal };
}

/** Keeps logins and permissions. Applying a change to open connections is left to the watchers. */
export class Users {
  /** Each hears of every user who was changed or deleted. */
  readonly watchers = new Set<(user: User, isDeleted: boolean) => void>();
  readonly #definitions: UserStore;
  readonly #vhosts: ReadonlyMap<string, unknown>;
  readonly #users = new Map<string, User>();
  /** These logins are never stored or listed: the internal and the temporary ones. */
  readonly #unlisted = new Map<string, User>();
  readonly #runKey = randomBytes(32);

  constructor(definitions: UserStore, vhosts: ReadonlyMap<string, unknown>) {
    this.#definitions = definitions;
    this.#vhosts = vhosts;
    for (const stored of definitions.values(SECTION) as StoredUser[]) {
      const topicPermissions = new Map(stored.topicPermissions.map(([vhost, list]) => [vhost, new Map(list)]));
      this.#users.set(stored.name, {
        ...stored,
        permissions: new Map(stored.permissions),
        topicPermissions,
        internal: false,
      });
    }
  }

  get(name: string): User | undefined {
    return this.#users.get(name);
  }

  list(): User[] {
    return [...this.#users.values()];
  }

  /** `guest` and the internal logins work from this machine alone. */
  authenticate(name: string, password: string | Buffer, fromLoopback: boolean): User | undefined {
    const user = this.#unlisted.get(name) ?? this.#users.get(name);
    // An unknown name costs the same time as a wrong password.
    const known = passwordMatches(user ?? NO_PASSWORD, password);
    if (!user) return undefined;
    if (fromLoopback)
      return known || passwordMatches(hashPassword(this.runPassword(user)), password) ? user : undefined;
    return known && !user.internal && name !== 'guest' ? user : undefined;
  }

  /** Returns a password for the host's own clients, which works from this machine until a restart or a new password. */
  runPassword(user: User): string {
    return createHmac('sha256', this.#runKey).update(`${user.name}\0${user.passwordHash}`).digest('base64url');
  }

  addInternal(name: string, password: string): User {
    const user = { ...newUser(name, true), ...hashPassword(password), tags: ['administrator'] };
    this.#unlisted.set(name, user);
    return user;
  }

  /** Adds a login with no tag, and with every permission in one vhost. */
  addTemporary(name: string, password: string, vhost: string): void {
    const permissions = new Map([[vhost, FULL_PERMISSION]]);
    this.#unlisted.set(name, { ...newUser(name, false), ...hashPassword(password), permissions });
  }

  /** Its connections are left to the caller. */
  removeTemporary(name: string): void {
    this.#unlisted.get(name)?.permissions.clear();
    this.#unlisted.delete(name);
  }

  checkName(name: string): void {
    checkShortText('user name', name);
    if (this.#unlisted.has(name))
      throw new Refusal('PRECONDITION_FAILED', `the user name '${name}' is reserved`, { rule: 'request' });
  }

  /** Creates a user, or changes one, as a whole. */
  put(name: string, changes: UserChange): User {
    this.checkName(name);
    const user = this.#users.get(name) ?? newUser(name, false);
    Object.assign(user, changes.credential, { tags: changes.tags ?? user.tags, limits: changes.limits ?? user.limits });
    for (const [vhost, permission] of changes.permissions ?? []) user.permissions.set(vhost, permission);
    for (const [vhost, exchange, permission] of changes.topicPermissions ?? []) {
      const byExchange = user.topicPermissions.get(vhost) ?? new Map<string, TopicPermission>();
      user.topicPermissions.set(vhost, byExchange.set(exchange, permission));
    }
    this.#users.set(name, user);
    this.#save(user);
    return user;
  }

  delete(user: User): void {
    this.#users.delete(user.name);
    user.permissions.clear();
    user.tags = [];
    this.#definitions.delete(SECTION, user.name);
    this.#changed(user, true);
  }

  /** Passing undefined clears it. */
  setPermission(user: User, vhost: string, permission: Permission | undefined): void {
    if (permission) {
      const { configure, write, read } = permission;
      this.#check(vhost, [configure, write, read]);
      user.permissions.set(vhost, { configure, write, read });
    } else user.permissions.delete(vhost);
    this.#save(user);
  }

  /** Passing undefined clears it. */
  setTopicPermission(user: User, vhost: string, exchange: string, permission: TopicPermission | undefined): void {
    const byExchange = user.topicPermissions.get(vhost) ?? new Map<string, TopicPermission>();
    if (permission) {
      this.#check(vhost, [permission.write, permission.read]);
      byExchange.set(exchange, { write: permission.write, read: permission.read });
    } else byExchange.delete(exchange);
    if (byExchange.size > 0) user.topicPermissions.set(vhost, byExchange);
    else user.topicPermissions.delete(vhost);
    this.#save(user);
  }

  /** Deleting a vhost closes its connections, so no consumer need be cancelled here. */
  forgetVhost(vhost: string): void {
    for (const user of this.#users.values()) {
      const had = [user.permissions.delete(vhost), user.topicPermissions.delete(vhost)];
      if (had.includes(true)) this.#store(user);
    }
  }

  forgetAllVhosts(): void {
    for (const user of this.#users.values()) {
      user.permissions.clear();
      user.topicPermissions.clear();
      this.#store(user);
    }
  }

  #check(vhost: string, patterns: string[]): void {
    if (!this.#vhosts.has(vhost)) throw new Refusal('NOT_FOUND', `vhost ${vhost} not found`, { rule: 'request' });
    for (const source of patterns) permissionPattern(source);
  }

  #save(user: User): void {
    this.#store(user);
    this.#changed(user);
  }

  #store(user: User): void {
    // A request that was under way when its user was deleted must not store them again.
    if (this.#users.get(user.name) !== user) return;
    const { name, passwordHash, hashingAlgorithm, tags, limits } = user;
    const stored: StoredUser = {
      name,
      passwordHash,
      hashingAlgorithm,
      tags,
      limits,
      permissions: [...user.permissions],
      topicPermissions: [...user.topicPermissions].map(([vhost, byExchange]) => [vhost, [...byExchange]]),
    };
    this.#definitions.put(SECTION, name, stored);
  }

  #changed(user: User, isDeleted = false): void {
    for (const watcher of this.watchers) watcher(user, isDeleted);
  }
}
