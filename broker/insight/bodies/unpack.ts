import { constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import { type DecodedBody, MOST_UNPACKED_BYTES } from '../../contract/index.ts';
import type { Hints } from './hints.ts';
import { isGzip } from './packed.ts';

export interface Unpacked {
  format: 'gzip' | 'deflate';
  bytes: Buffer | undefined;
  problem?: DecodedBody['problem'];
}

type Inflate = typeof inflateSync;

function isZlib([method = 0, flags = 0]: Buffer): boolean {
  return (method & 0x8f) === 0x08 && (method * 256 + flags) % 31 === 0;
}

/** If all of it is too much, a shorter and shorter start is tried, so that what the body begins with can be seen. */
function inflated(inflate: Inflate, bytes: Buffer, isCut: boolean): Omit<Unpacked, 'format'> {
  for (let size = bytes.length; ; size >>= 2) {
    const isWhole = size === bytes.length;
    try {
      const unpacked = inflate(bytes.subarray(0, size), {
        maxOutputLength: MOST_UNPACKED_BYTES,
        chunkSize: Math.min(64 * 1024, 64 + 4 * size),
        finishFlush: isWhole && !isCut ? constants.Z_FINISH : constants.Z_SYNC_FLUSH,
      });
      return { bytes: unpacked, problem: isWhole ? undefined : 'too-large' };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE')
        return { bytes: undefined, problem: 'damaged' };
    }
  }
}

/** The bytes decide, since Celery calls zlib `gzip`. Only deflate with no header must be named by `hints`. */
export function unpack(bytes: Buffer, isCut: boolean, hints?: Hints): Unpacked | undefined {
  if (isGzip(bytes)) return { format: 'gzip', ...inflated(gunzipSync, bytes, isCut) };
  const isNamed = /deflate|zlib/i.test(`${hints?.contentEncoding} ${hints?.contentType}`);
  for (const inflate of [isZlib(bytes) && inflateSync, isNamed && bytes.length > 0 && inflateRawSync]) {
    const unpacked = inflate && inflated(inflate, bytes, isCut);
    if (unpacked && unpacked.bytes) return { format: 'deflate', ...unpacked };
  }
  // Two bytes of text may look like zlib's header by chance.
  return isNamed && isZlib(bytes) ? { format: 'deflate', bytes: undefined, problem: 'damaged' } : undefined;
}
