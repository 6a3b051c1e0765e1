import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import type { Config, Rule } from './config.ts';
import { flag, integer, oneOf, ValueError } from './values.ts';

/** Runs a check of the TLS library's, and puts its complaint after ours. */
function checked<T>(complaint: string, check: () => T): T {
  try {
    return check();
  } catch (cause) {
    throw new ValueError(`${complaint} (${(cause as Error).message})`, { cause });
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

function allowVersion({ tls: { context }, warnings }: Config, value: string): void {
  const version = oneOf(value, ['TLSv1.3', 'TLSv1.2', 'TLSv1.1', 'TLSv1']);
  if (version === 'TLSv1.1' || version === 'TLSv1') {
    warnings.push(`ssl_options.versions: ${value} is ignored, since Warren offers only TLS 1.2 and 1.3`);
    return;
  }
  if (!context.minVersion || version < context.minVersion) context.minVersion = version;
  if (!context.maxVersion || version > context.maxVersion) context.maxVersion = version;
}

function allowCipher({ tls: { context } }: Config, value: string): void {
  checked(`${value} is not a cipher suite that is available`, () => createSecureContext({ ciphers: value }));
  context.ciphers = context.ciphers ? `${context.ciphers}:${value}` : value;
}

/** In an order that lets a rule rely on those above it. */
export const TLS_RULES: Rule[] = [
  [
    /^ssl_options\.cacertfile$/,
    ({ tls }, value, pathOf) => {
      tls.caFile = pathOf(value);
      tls.context.ca = readCertificates(tls.caFile);
    },
  ],
  [/^ssl_options\.certfile$/, ({ tls }, value, pathOf) => (tls.context.cert = readCertificates(pathOf(value)))],
  [/^ssl_options\.password$/, ({ tls }, value) => (tls.context.passphrase = value)],
  [/^ssl_options\.keyfile$/, (config, value, pathOf) => useKey(config, pathOf(value))],
  [
    /^ssl_options\.verify$/,
    ({ tls }, value) => {
      tls.verifyPeer = oneOf(value, ['verify_peer', 'verify_none']) === 'verify_peer';
      if (tls.verifyPeer && !tls.caFile) throw new ValueError('verify_peer needs ssl_options.cacertfile');
    },
  ],
  [
    /^ssl_options\.fail_if_no_peer_cert$/,
    ({ tls }, value) => {
      tls.failIfNoPeerCert = flag(value);
      if (tls.failIfNoPeerCert && !tls.verifyPeer) throw new ValueError('true needs ssl_options.verify = verify_peer');
    },
  ],
  [/^ssl_options\.depth$/, ({ tls }, value) => (tls.depth = integer(value, 0, 255))],
  [/^ssl_options\.versions\.[^.]+$/, allowVersion],
  [/^ssl_options\.ciphers\.[^.]+$/, allowCipher],
  [/^ssl_options\.honor_cipher_order$/, ({ tls }, value) => (tls.context.honorCipherOrder = flag(value))],
  [/^ssl_handshake_timeout$/, ({ tls }, value) => (tls.handshakeTimeoutMs = integer(value, 1, 600_000))],
];

/** With no key file, the key may be in the certificate's own file. */
export function requireKey({ tls: { context } }: Config): void {
  if (typeof context.cert !== 'string' || context.key) return;
  const withKey = { ...context, key: context.cert, passphrase: context.passphrase ?? '' };
  checked('ssl_options.keyfile is needed too', () => createSecureContext(withKey));
  context.key = context.cert;
}
