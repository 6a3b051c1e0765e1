import { unlessRefused } from '../../../fields/index.ts';
import { decodeMethod, FRAME_METHOD, FRAME_PREFIX_BYTES, methodId } from '../codec/index.ts';

const WITH_SECRETS = new Set(
  (['connection.start-ok', 'connection.secure-ok', 'connection.update-secret'] as const).map(methodId),
);
const FIELDS_AT = FRAME_PREFIX_BYTES + 4;
const LENGTH_BYTES = 4;
const STAR = 0x2a;

export function maskSecrets(frame: Buffer): Buffer {
  if (frame[0] !== FRAME_METHOD || frame.length < FIELDS_AT) return frame;
  if (!WITH_SECRETS.has(frame.readInt32BE(FRAME_PREFIX_BYTES))) return frame;
  // In a frame that was cut short or is malformed, the secret could be anywhere.
  const [start, end] = unlessRefused(() => secretIn(frame)) ?? [FIELDS_AT, frame.length];
  return Buffer.from(frame).fill(STAR, start, end);
}

function secretIn(frame: Buffer): [start: number, end: number] | undefined {
  const end = FRAME_PREFIX_BYTES + frame.readUInt32BE(3);
  if (end > frame.length) return undefined;
  let secret: [number, number] = [FIELDS_AT, frame.length];
  const method = decodeMethod(frame, FRAME_PREFIX_BYTES, end, (name, from, to) => {
    if (name === 'response' || name === 'newSecret') secret = [from + LENGTH_BYTES, to];
  });
  // PLAIN is NUL, the user's name, NUL, the password.
  const isPlain = method.name === 'connection.start-ok' && method.mechanism === 'PLAIN' && method.response[0] === 0;
  return isPlain ? [secret[0] + method.response.indexOf(0, 1) + 1, secret[1]] : secret;
}
