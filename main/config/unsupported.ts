import type { Entry } from './config.ts';
import { matchKey } from './keys.ts';
import { isWithoutEffect } from './no-effect.ts';

interface Protection {
  keys: string;
  /** These values ask for nothing more than Warren does anyway. */
  harmless?: RegExp;
  reason: string;
}

const NO = /^(false|off)$/i;

/** These keys make RabbitMQ refuse someone. To ignore one would let in someone whom the user means to keep out. */
const PROTECTIONS: Protection[] = [
  {
    keys: 'auth_backends.** http_dispatch.auth_backends.**',
    harmless: /^((rabbit_auth_backend_)?internal:?)+$/i,
    reason: 'checks logins only against its own users',
  },
  { keys: 'loopback_users.*', harmless: NO, reason: 'keeps only guest to this machine' },
  { keys: 'management.ssl.**', reason: 'serves the HTTP API without TLS' },
  { keys: 'management.listener.ssl', harmless: NO, reason: 'serves the HTTP API without TLS' },
  {
    keys: 'management.disable_basic_auth management.oauth_enabled management.enable_uaa',
    harmless: NO,
    reason: 'always accepts passwords over HTTP',
  },
  {
    keys: 'management.restrictions.operator_policy_changes.disabled',
    harmless: NO,
    reason: 'lets an administrator change operator policies',
  },
  { keys: 'credential_validator.**', harmless: /accept_everything$/i, reason: 'does not validate passwords' },
  { keys: 'password_hashing_module', harmless: /(sha256|md5)$/i, reason: 'hashes new passwords with SHA-256' },
  { keys: 'proxy_protocol', harmless: NO, reason: "cannot learn a client's address from a proxy" },
  { keys: 'trust_store.**', reason: 'keeps no list of the client certificates that it accepts' },
  { keys: 'ssl_options.crl_check', harmless: NO, reason: 'does not check revocation lists' },
];

const REMOVE = 'Remove the line to run without it';

/** Some keys that Warren has no rule for must stop the start. `entries` is the whole configuration. */
export function refusalOf({ key, value }: Entry, entries: Entry[]): string | undefined {
  if (matchKey('loopback_users.guest', key)) return undefined;
  if (matchKey('auth_mechanisms.*', key)) {
    if (entries.some((other) => matchKey('auth_mechanisms.*', other.key) && /plain$/i.test(other.value)))
      return undefined;
    return 'Warren accepts only the PLAIN and AMQPLAIN mechanisms, and cannot turn passwords off. Add PLAIN to the list, or remove it';
  }
  if (matchKey('ssl_options.cert ssl_options.cacerts.* ssl_options.key.**', key)) {
    return 'Warren reads certificates and keys from PEM files. Name them in ssl_options.certfile, keyfile and cacertfile';
  }
  const asked = PROTECTIONS.find(({ keys }) => matchKey(keys, key));
  if (asked) {
    if (asked.harmless?.test(value)) return undefined;
    return `this asks for protection that Warren cannot give: it ${asked.reason}. ${REMOVE}`;
  }
  // Whatever else is under these, a misspelling too, may be meant to keep someone out.
  if (matchKey('ssl_options.** default_permissions.** default_users.**', key) && !isWithoutEffect(key)) {
    return `Warren has no such option, and it may be meant as protection. Check its spelling, or ${REMOVE.toLowerCase()}`;
  }
  return undefined;
}
