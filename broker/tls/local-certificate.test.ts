import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../tests/support/scratch.ts';
import { caFileIn, ensureLocalCertificate } from './local-certificate.ts';

const DAY = 86_400_000;

test('keeps a good certificate, and replaces it when it is old, damaged or lacks a name', async () => {
  const folder = scratchDir();
  const now = Date.now();
  const ensure = async (days, names = []) =>
    new X509Certificate((await ensureLocalCertificate(folder, names, now + days * DAY)).cert);
  const authority = () => new X509Certificate(readFileSync(caFileIn(folder)));

  const first = await ensure(0);
  const firstAuthority = authority();
  expect((await ensure(300)).fingerprint).toBe(first.fingerprint);

  const renewed = await ensure(380);
  expect(Date.parse(first.validTo)).toBeGreaterThan(now + 380 * DAY);
  expect(Date.parse(renewed.validTo)).toBeGreaterThan(now + 700 * DAY);

  const named = await ensure(380, ['laptop.local', '10.1.2.3', 'fd00::7']);
  expect([named.checkHost('laptop.local'), named.checkIP('10.1.2.3'), named.checkIP('fd00::7')]).not.toContain(
    undefined,
  );

  writeFileSync(join(folder, 'server.pem'), 'torn');
  expect((await ensure(380)).verify(firstAuthority.publicKey)).toBe(true);
  expect(authority().fingerprint).toBe(firstAuthority.fingerprint);

  expect((await ensure(3640)).verify(authority().publicKey)).toBe(true);
  expect(Date.parse(authority().validTo)).toBeGreaterThan(now + 7000 * DAY);
});
