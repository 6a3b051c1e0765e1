import { createHash, createHmac, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Broker, User } from '#broker';
import { OWNER_NAME } from './host-file.ts';
import type { HostFiles } from './host-files.ts';

/** This user stands for whoever can read the data directory: the launcher's window and `ctl`. */
const KEY_BYTES = 32;
const SESSION_MS = 30 * 86_400_000;
const LAUNCH_MS = 5 * 60_000;
const EXPIRY_CHECK_MS = 60_000;
const ENDED_SECTION = 'ended-sessions';

interface EndedSession {
  signature: string;
  expiresAt: number;
}

const newSecret = (): string => randomBytes(32).toString('base64url');
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isSame = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

function partsOf(token: string): EndedSession & { claim: string; name: string } {
  const parts = token.split('.');
  const signature = parts.pop() ?? '';
  const name = Buffer.from(parts[0] ?? '', 'base64url').toString();
  return { claim: parts.join('.'), name, expiresAt: Number(parts[1]), signature };
}

const credentialsIn = (header: string | undefined): string[] => /^(basic|bearer) +(\S+)$/i.exec(header ?? '') ?? [];

/**
 * Tells who an HTTP request is from. A session is a signed name rather than a stored record, so it outlives a restart,
 * and the signature covers the user's password hash, so it ends with the password. One that was logged out of is
 * remembered until it would have expired.
 */
export class Logins {
  readonly owner: User;
  /** The owner's Bearer token, which is also its AMQP password, is good for this run alone. */
  readonly runToken = newSecret();
  readonly #broker: Broker;
  readonly #key: Buffer;
  /** This maps each unused launch token to the time when it expires. */
  readonly #launches = new Map<string, number>();
  /** This maps the signature of each ended session to the time when it would have expired. */
  readonly #ended = new Map<string, number>();
  readonly #watchers = new Set<(user: User) => void>();

  constructor(broker: Broker, dataDir: string, files: HostFiles) {
    this.#broker = broker;
    this.owner = broker.users.addInternal(OWNER_NAME, this.runToken);
    const keyFile = join(dataDir, 'session.key');
    const stored = existsSync(keyFile) ? readFileSync(keyFile) : undefined;
    this.#key = stored?.length === KEY_BYTES ? stored : randomBytes(KEY_BYTES);
    if (this.#key !== stored) files.write(keyFile, this.#key);
    for (const { signature, expiresAt } of broker.store.definitions.values(ENDED_SECTION) as EndedSession[])
      this.#ended.set(signature, expiresAt);
    broker.users.watchers.add((user) => this.#changed(user));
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
    // The random part keeps two logins of the same moment apart.
    const claim = [Buffer.from(user.name).toString('base64url'), Date.now() + SESSION_MS, randomUUID()].join('.');
    return `${claim}.${this.#sign(claim, user)}`;
  }

  byToken(token: string, fromLoopback: boolean): User | undefined {
    if (isSame(token, this.runToken)) return fromLoopback ? this.owner : undefined;
    const { claim, name, expiresAt, signature } = partsOf(token);
    const user = this.named(name);
    if (!user || !isSame(signature, this.#sign(claim, user)) || this.#ended.has(signature)) return undefined;
    const isLocalOnly = user.internal || user.name === 'guest';
    return Date.now() < expiresAt && (fromLoopback || !isLocalOnly) ? user : undefined;
  }

  /** Finds the user of an `Authorization` header, Basic or Bearer. */
  byHeader(header: string | undefined, fromLoopback: boolean): User | undefined {
    const [, scheme = '', value = ''] = credentialsIn(header);
    if (scheme.toLowerCase() === 'bearer') return this.byToken(value, fromLoopback);
    const pair = Buffer.from(value, 'base64');
    const colon = pair.indexOf(':');
    if (colon < 0) return undefined;
    return this.#broker.users.authenticate(pair.toString('utf8', 0, colon), pair.subarray(colon + 1), fromLoopback);
  }

  /** Ends the session in a header that `byHeader` accepts, if it holds one. Resolves when a restart cannot undo that. */
  async logOut(header: string | undefined, user: User): Promise<void> {
    const [, scheme = '', token = ''] = credentialsIn(header);
    if (scheme.toLowerCase() !== 'bearer' || isSame(token, this.runToken)) return;
    const { definitions } = this.#broker.store;
    for (const [signature, expiresAt] of this.#ended) {
      if (expiresAt > Date.now()) continue;
      this.#ended.delete(signature);
      definitions.delete(ENDED_SECTION, signature);
    }
    const { signature, expiresAt } = partsOf(token);
    this.#ended.set(signature, expiresAt);
    definitions.put(ENDED_SECTION, signature, { signature, expiresAt } satisfies EndedSession);
    this.#changed(user);
    await this.#broker.synced();
  }

  /**
   * A socket or a stream outlives the check of its login. This calls `check` whenever a login of the user may have
   * ended or lost a right. Returns the way to stop.
   */
  watch(user: User, check: () => void): () => void {
    const watcher = (changed: User): void => (changed === user ? check() : undefined);
    const timer = setInterval(check, EXPIRY_CHECK_MS).unref();
    this.#watchers.add(watcher);
    return () => {
      clearInterval(timer);
      this.#watchers.delete(watcher);
    };
  }

  #changed(user: User): void {
    for (const watcher of this.#watchers) watcher(user);
  }

  #sign(claim: string, user: User): string {
    const password = user.internal ? OWNER_NAME : user.passwordHash;
    return createHmac('sha256', this.#key).update(`${claim}.${password}`).digest('base64url');
  }
}
