import { createPrivateKey, X509Certificate } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import type { Identity } from './issue.ts';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '::1'];
const RENEW_AHEAD_MS = 30 * 86_400_000;

type Stored = Identity & { parsed: X509Certificate };

export const caFileIn = (folder: string): string => join(folder, 'ca.pem');

/** The identity stored under `name`, unless it is missing, damaged or due for renewal. */
async function readCurrent(folder: string, name: string, now: number): Promise<Stored | undefined> {
  try {
    const cert = await readFile(join(folder, `${name}.pem`), 'utf8');
    const key = await readFile(join(folder, `${name}-key.pem`), 'utf8');
    const parsed = new X509Certificate(cert);
    const current = Date.parse(parsed.validFrom) <= now && now + RENEW_AHEAD_MS < Date.parse(parsed.validTo);
    return current && parsed.checkPrivateKey(createPrivateKey(key)) ? { cert, key, parsed } : undefined;
  } catch (error) {
    // A file that exists but cannot be read must not cost the user a CA that their clients trust.
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall && code !== 'ENOENT') throw error;
    return undefined;
  }
}

async function store(folder: string, name: string, { cert, key }: Identity): Promise<Identity> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${name}-key.pem`), key, { mode: 0o600, flush: true });
  await writeFile(join(folder, `${name}.pem`), cert, { flush: true });
  return { cert, key };
}

function covers({ parsed }: Stored, names: string[]): boolean {
  return names.every((name) => (isIP(name) ? parsed.checkIP(name) : parsed.checkHost(name, { subject: 'never' })));
}

/**
 * The server's certificate for loopback and `extraNames`, signed by the local CA in `folder`. Makes whatever is missing
 * or near its end, and keeps the CA whenever it can, so that clients go on trusting the same file.
 */
export async function ensureLocalCertificate(folder: string, extraNames: string[], now: number): Promise<Identity> {
  const names = [...new Set([...LOOPBACK_NAMES, ...extraNames])];
  const [authority, server] = await Promise.all([readCurrent(folder, 'ca', now), readCurrent(folder, 'server', now)]);
  if (authority && server?.parsed.verify(authority.parsed.publicKey) && covers(server, names)) {
    return { cert: server.cert, key: server.key };
  }

  const { generateKey, issueAuthority, issueServer } = await import('./issue.ts');
  const [signer, key] = await Promise.all([
    authority ?? generateKey().then(async (caKey) => store(folder, 'ca', await issueAuthority(caKey, now))),
    server?.key ?? generateKey(),
  ]);
  return store(folder, 'server', await issueServer(signer, key, names, now));
}
