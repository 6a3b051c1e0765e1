import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

const DIGESTS = {
  rabbit_password_hashing_sha256: 'sha256',
  rabbit_password_hashing_sha512: 'sha512',
  rabbit_password_hashing_md5: 'md5',
} as const;
const SALT_BYTES = 4;

export type HashingAlgorithm = keyof typeof DIGESTS;

/** Hashes have RabbitMQ's format, so that definitions move both ways: base64 of a salt and a salted digest. */
export interface Credential {
  /** It is empty for a user who cannot log in with a password. */
  passwordHash: string;
  hashingAlgorithm: HashingAlgorithm;
}

function salted(salt: Buffer, password: string | Buffer, algorithm: HashingAlgorithm): Buffer {
  return Buffer.concat([salt, hash(DIGESTS[algorithm], Buffer.concat([salt, Buffer.from(password)]), 'buffer')]);
}

export function hashPassword(
  password: string,
  hashingAlgorithm: HashingAlgorithm = 'rabbit_password_hashing_sha256',
): Credential {
  return {
    passwordHash: salted(randomBytes(SALT_BYTES), password, hashingAlgorithm).toString('base64'),
    hashingAlgorithm,
  };
}

export function passwordMatches({ passwordHash, hashingAlgorithm }: Credential, password: string | Buffer): boolean {
  const known = Buffer.from(passwordHash, 'base64');
  const offered = salted(known.subarray(0, SALT_BYTES), password, hashingAlgorithm);
  return password.length > 0 && known.length === offered.length && timingSafeEqual(known, offered);
}

/** No password can match a hash that is missing, or not as long as its algorithm makes them. */
export function isUsable({ passwordHash, hashingAlgorithm }: Credential): boolean {
  return Buffer.from(passwordHash, 'base64').length === salted(Buffer.alloc(SALT_BYTES), '', hashingAlgorithm).length;
}
