import type { Entry } from './syntax.ts';

interface Protection {
  keys: RegExp;
  /** The values that ask for nothing more than Warren does anyway. */
  harmless?: RegExp;
  reason: string;
}

/** Keys that make RabbitMQ refuse someone. To ignore one would leave open a door that the user believes shut. */
const PROTECTIONS: Protection[] = [
  {
    keys: /^auth_backends\./,
    harmless: /^(rabbit_auth_backend_)?internal$/,
    reason: 'checks logins only against its own users',
  },
  { keys: /^loopback_users\.(?!guest$)/, harmless: /^false$/, reason: 'keeps only guest to this machine' },
  { keys: /^(management\.ssl\.|management\.listener\.ssl_opts\.)/, reason: 'serves the HTTP API without TLS' },
  { keys: /^management\.listener\.ssl$/, harmless: /^false$/, reason: 'serves the HTTP API without TLS' },
  {
    keys: /^management\.(disable_basic_auth|oauth_enabled)$/,
    harmless: /^false$/,
    reason: 'always accepts passwords over HTTP',
  },
  { keys: /^credential_validator\./, harmless: /accept_everything$/, reason: 'does not validate passwords' },
  { keys: /^password_hashing_module$/, harmless: /(sha256|md5)$/, reason: 'hashes new passwords with SHA-256' },
  {
    keys: /^default_permissions\./,
    harmless: /^\^?\.\*\$?$/,
    reason: 'gives the default user every permission; use load_definitions for narrower ones',
  },
  {
    keys: /^default_user_tags\.administrator$/,
    harmless: /^true$/,
    reason: 'makes the default user an administrator; use load_definitions for other tags',
  },
  { keys: /^proxy_protocol$/, harmless: /^false$/, reason: "cannot learn a client's address from a proxy" },
  { keys: /^ssl_options\.crl_check$/, harmless: /^false$/, reason: 'does not check revocation lists' },
  {
    keys: /^ssl_options\.(crl_sources|eccs|signature_algs|cacerts|cert$|key\.|psk_identity)/,
    reason: 'does not support this TLS option',
  },
];

const ONLY_PASSWORDS = 'Warren accepts only the PLAIN and AMQPLAIN mechanisms, and cannot turn passwords off';

/** Why a key that Warren has no rule for must stop the start, if it must. `entries` is the whole file. */
export function refusalOf({ key, value }: Entry, entries: Entry[]): string | undefined {
  if (key.startsWith('auth_mechanisms.')) {
    const allowsPasswords = entries.some(
      (other) => /^auth_mechanisms\./.test(other.key) && /plain$/i.test(other.value),
    );
    return allowsPasswords ? undefined : ONLY_PASSWORDS;
  }
  const asked = PROTECTIONS.find(({ keys, harmless }) => keys.test(key) && !harmless?.test(value.toLowerCase()));
  return asked && `this asks for protection that Warren cannot give: it ${asked.reason}`;
}
