import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Broker, User } from '#broker';
import { writePrivateFile } from './private-file.ts';

/** Whoever can read the data directory: the launcher's window and `ctl`. */
const OWNER_NAME = 'warren-studio';
const KEY_BYTES = 32;
const SESSION_MS = 30 * 86_400_000;
const LAUNCH_MS = 5 * 60_000;

const newSecret = (): string => randomBytes(32).toString('base64url');
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isSame = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

/**
 * Who an HTTP request is from. A session is a signed name rather than a stored record, so it outlives a restart, and
 * the signature covers the user's password hash, so it ends with the password.
 */
export class Logins {
  readonly owner: User;
  /** The owner's Bearer token, for this run alone. */
  readonly runToken = newSecret();
  readonly #broker: Broker;
  readonly #key: Buffer;
  /** When each unused launch token expires. */
  readonly #launches = new Map<string, number>();

  constructor(broker: Broker, dataDir: string) {
    this.#broker = broker;
    this.owner = broker.users.addInternal(OWNER_NAME, newSecret());
    const keyFile = join(dataDir, 'session.key');
    const stored = existsSync(keyFile) ? readFileSync(keyFile) : undefined;
    this.#key = stored?.length === KEY_BYTES ? stored : randomBytes(KEY_BYTES);
    if (this.#key !== stored) writePrivateFile(keyFile, this.#key);
  }

  named(name: string): User | undefined {
    return name === OWNER_NAME ? this.owner : this.#broker.users.get(name);
  }

  newLaunchToken(): string {
    for (const [token, expiresAt] of this.#launches) if (expiresAt < Date.now()) this.#launches.delete(token);
    const token = newSecret();
    this.#launches.set(token, Date.now() + LAUNCH_MS);
    return token;
  }

  byLaunchToken(token: string, fromLoopback: boolean): User | undefined {
    const expiresAt = this.#launches.get(token) ?? 0;
    this.#launches.delete(token);
    return fromLoopback && Date.now() < expiresAt ? this.owner : undefined;
  }

  newSession(user: User): string {
    const claim = `${Buffer.from(user.name).toString('base64url')}.${Date.now() + SESSION_MS}`;
    return `${claim}.${this.#sign(claim, user)}`;
  }

  byToken(token: string, fromLoopback: boolean): User | undefined {
    if (isSame(token, this.runToken)) return fromLoopback ? this.owner : undefined;
    const [name = '', expiresAt = '', signature = ''] = token.split('.');
    const user = this.named(Buffer.from(name, 'base64url').toString());
    if (!user || !isSame(signature, this.#sign(`${name}.${expiresAt}`, user))) return undefined;
    const isLocalOnly = user.internal || user.name === 'guest';
    return Date.now() < Number(expiresAt) && (fromLoopback || !isLocalOnly) ? user : undefined;
  }

  /** The user behind an `Authorization` header, Basic or Bearer. */
  byHeader(header: string | undefined, fromLoopback: boolean): User | undefined {
    const [, scheme = '', value = ''] = /^(basic|bearer) +(\S+)$/i.exec(header ?? '') ?? [];
    if (scheme.toLowerCase() === 'bearer') return this.byToken(value, fromLoopback);
    const pair = Buffer.from(value, 'base64');
    const colon = pair.indexOf(':');
    if (colon < 0) return undefined;
    return this.#broker.users.authenticate(pair.toString('utf8', 0, colon), pair.subarray(colon + 1), fromLoopback);
  }

  #sign(claim: string, user: User): string {
    const password = user.internal ? OWNER_NAME : user.passwordHash;
    return createHmac('sha256', this.#key).update(`${claim}.${password}`).digest('base64url');
  }
}
