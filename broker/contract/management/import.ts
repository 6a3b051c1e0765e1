export const DEFINITION_KINDS = [
  'vhosts',
  'users',
  'permissions',
  'topic_permissions',
  'policies',
  'exchanges',
  'queues',
  'bindings',
  'global_parameters',
] as const;
export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

export interface LeftOut {
  /** What it is: `shovel`, `federation-upstream`, `policy`, `queue` and so on. */
  kind: string;
  name: string;
  vhost?: string;
  why: keyof typeof LEFT_OUT_REASONS;
  /** They are the keys dropped from a policy, the settings that differ, or the algorithm of a hash. */
  keys?: string[];
}

/** A length limit in the file pushes the oldest waiting messages out of a queue. */
export interface Trimmed {
  vhost: string;
  queue: string;
  count: number;
  isEstimate?: boolean;
}

export interface ImportReport {
  counts: Record<DefinitionKind, { created: number; replaced: number; unchanged: number }>;
  /** The file changes these users' passwords or tags, which can lock someone out. */
  replacedUsers: string[];
  /** Whether it replaces the password of whoever asks, or takes their last management tag, which logs them out. */
  endsOwnLogin: boolean;
  trimmed: Trimmed[];
  leftOut: LeftOut[];
}

/** A new topic permission narrows too, since without one every key is allowed. */
export function mayNarrowPermissions({ counts: { permissions, topic_permissions: topics } }: ImportReport): boolean {
  return permissions.replaced + topics.replaced + topics.created > 0;
}

const LEFT_OUT_REASONS = {
  unsupported: 'Warren does not have this feature',
  'unsupported-keys': 'these keys mean nothing to Warren',
  'reserved-name': "names that start with 'amq.' are the broker's own",
  differs: 'it already exists and was kept, though it differs in',
  'whole-broker-only': 'an import into one vhost does not take these',
  'unknown-section': 'this is not part of a definitions file',
  'unusable-hash':
    'no password can match its password_hash, so the user cannot log in. Give a password instead, or the base64 of a 4-byte salt and the digest of salt and password under',
};

export function describeLeftOut({ kind, name, vhost, why, keys }: LeftOut): string {
  const place = vhost === undefined ? '' : ` in vhost '${vhost}'`;
  return `${kind} '${name}'${place}: ${LEFT_OUT_REASONS[why]}${keys ? `: ${keys.join(', ')}` : ''}`;
}

export function describeTrimmed({ vhost, queue, count, isEstimate }: Trimmed): string {
  return `A policy's limit pushes waiting messages out of queue '${queue}' in vhost '${vhost}': ${isEstimate ? 'about ' : ''}${count}`;
}
