import { constants, createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext, getCiphers } from 'node:tls';
import type { Config, Line, Rule } from './config.ts';
import { flag, integer, oneOf, ValueError } from './values.ts';

/** A timer can hold no longer delay. */
const MAX_MS = 2 ** 31 - 1;
const OWN_ADVICE = "Put it there, or remove ssl_options.certfile and keyfile to use Warren's own certificate";
const CA_ADVICE = "Put it there, or remove the ssl_options lines to use Warren's own certificates";

function checked<T>(complaint: string, check: () => T): T {
  try {
    return check();
  } catch (cause) {
    throw new ValueError(complaint, { cause });
  }
}

const readPem = (file: string): string => checked(`${file} cannot be read`, () => readFileSync(file, 'utf8'));

function readCertificates(file: string): string {
  const pem = readPem(file);
  checked(`${file} is not a PEM certificate`, () => new X509Certificate(pem));
  return pem;
}

function useKey({ tls: { context } }: Config, file: string): void {
  const { cert, passphrase } = context;
  if (typeof cert !== 'string') throw new ValueError('ssl_options.certfile is needed too');
  const pem = readPem(file);
  const key = checked(`${file} is not a PEM key, or ssl_options.password is wrong`, () =>
    createPrivateKey({ key: pem, passphrase: passphrase ?? '' }),
  );
  if (!new X509Certificate(cert).checkPrivateKey(key)) throw new ValueError(`${file} is not the certificate's key`);
  context.key = pem;
}

function allowVersion({ tls: { context } }: Config, value: string, line: Line): void {
  const version = oneOf(value, ['TLSv1.3', 'TLSv1.2', 'TLSv1.1', 'TLSv1', 'SSLv3']);
  if (version !== 'TLSv1.3' && version !== 'TLSv1.2') {
    return line.warn(`${value} is ignored, since Warren offers only TLS 1.2 and 1.3`);
  }
  if (!context.minVersion || version < context.minVersion) context.minVersion = version;
  if (!context.maxVersion || version > context.maxVersion) context.maxVersion = version;
}

/** Lists that people copy name suites that have since been withdrawn. */
function allowCipher({ tls: { context } }: Config, value: string, line: Line): void {
  if (!getCiphers().includes(value.toLowerCase())) return line.warn(`${value} is ignored, since it is not available`);
  context.ciphers = [context.ciphers ?? [], value.toUpperCase()].flat().join(':');
}

function turnedOffBy(keys: string, option: number): Rule {
  return [
    keys,
    ({ tls: { context } }, value) => flag(value) || (context.secureOptions = (context.secureOptions ?? 0) | option),
  ];
}

/** Their order lets a rule rely on those above it. */
export const TLS_RULES: Rule[] = [
  ['ssl_options', (_, value) => oneOf(value, ['none'])],
  [
    'ssl_options.cacertfile',
    ({ tls }, _, line) => {
      tls.caFile = line.path(CA_ADVICE);
      tls.context.ca = readCertificates(tls.caFile);
    },
  ],
  ['ssl_options.certfile', ({ tls }, _, line) => (tls.context.cert = readCertificates(line.path(OWN_ADVICE)))],
  ['ssl_options.password', ({ tls }, _, line) => (tls.context.passphrase = line.text())],
  ['ssl_options.keyfile', (config, _, line) => useKey(config, line.path(OWN_ADVICE))],
  [
    'ssl_options.verify',
    ({ tls }, value) => {
      tls.verifyPeer = oneOf(value, ['verify_peer', 'verify_none']) === 'verify_peer';
      if (tls.verifyPeer && !tls.caFile) throw new ValueError('verify_peer needs ssl_options.cacertfile');
    },
  ],
  [
    'ssl_options.fail_if_no_peer_cert',
    ({ tls }, value) => {
      tls.failIfNoPeerCert = flag(value);
      if (tls.failIfNoPeerCert && !tls.verifyPeer) throw new ValueError('true needs ssl_options.verify = verify_peer');
    },
  ],
  ['ssl_options.depth', ({ tls }, value) => (tls.depth = integer(value, 0, 255))],
  ['ssl_options.versions.*', allowVersion],
  ['ssl_options.ciphers.*', allowCipher],
  ['ssl_options.honor_cipher_order', ({ tls }, value) => (tls.context.honorCipherOrder = flag(value))],
  turnedOffBy('ssl_options.client_renegotiation', constants.SSL_OP_NO_RENEGOTIATION),
  turnedOffBy('ssl_options.reuse_sessions', constants.SSL_OP_NO_TICKET),
  ['ssl_handshake_timeout', ({ tls }, value) => (tls.handshakeTimeoutMs = integer(value, 1, MAX_MS))],
];

/** With no key file, the key may be in the certificate's own file. */
function requireKey({ tls: { context } }: Config): void {
  if (typeof context.cert !== 'string' || context.key) return;
  const withKey = { ...context, key: context.cert, passphrase: context.passphrase ?? '' };
  checked('ssl_options.keyfile is needed too', () => createSecureContext(withKey));
  context.key = context.cert;
}

function requireCipher({ tls: { context } }: Config): void {
  if (context.ciphers) return;
  throw new ValueError("none of the cipher suites is available. Write them in OpenSSL's names, or remove the lines");
}

function noteOptionalCertificate({ tls }: Config, _: string, line: Line): void {
  if (!tls.verifyPeer || tls.failIfNoPeerCert !== undefined) return;
  line.warn('a client without a certificate is let in. To refuse it, add ssl_options.fail_if_no_peer_cert = true');
}

/** What can be judged only once all of `TLS_RULES` have run. */
export const TLS_CHECKS: Rule[] = [
  ['ssl_options.certfile', requireKey],
  ['ssl_options.ciphers.*', requireCipher],
  ['ssl_options.verify', noteOptionalCertificate],
];
