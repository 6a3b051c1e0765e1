import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../../fields/index.ts';
import { FRAME_BODY, FRAME_END, FrameParser, writeFramePrefix } from './index.ts';

const frames = fc.array(
  fc.record({ type: fc.constantFrom(1, 2, 3, 8), size: fc.oneof(fc.nat(12), fc.integer({ min: 4090, max: 4200 })) }),
  { maxLength: 8 },
);
const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 4000, max: 4300 })), { minLength: 1 });

/** Each frame is on a channel of its own, by which the pieces of a split body are put together again. */
function encode(list) {
  const writer = new ByteWriter();
  const expected = list.map(({ type, size }, channel) => {
    const payload = Buffer.from(Array.from({ length: size }, (_, place) => place * 7 + channel));
    writeFramePrefix(writer, type, channel, size);
    writer.append(payload);
    writer.u8(FRAME_END);
    return { type, payload: payload.toString('hex') };
  });
  return { bytes: writer.view(), expected };
}

function parse(bytes, sizes, { splitsBodies, putOffEvery = Infinity }) {
  const seen = [];
  let calls = 0;
  const frame = (type, channel, chunk, start, end) => {
    if (++calls % putOffEvery === 0) return false;
    seen[channel] = { type, payload: (seen[channel]?.payload ?? '') + chunk.toString('hex', start, end) };
    return true;
  };
  const parser = Object.assign(new FrameParser({ frame }, 8192), { splitsBodies });
  try {
    for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
      const chunk = Buffer.from(bytes.subarray(at, at + sizes[turn % sizes.length]));
      parser.push(chunk);
      parser.run();
      parser.leaveChunk();
      chunk.fill(0xee);
    }
    while (!parser.run());
    return { seen };
  } catch (error) {
    return { seen, error };
  }
}

test('finds the same frames however the stream is cut, and however often the handler puts one off', () => {
  const options = fc.record({ splitsBodies: fc.boolean(), putOffEvery: fc.constantFrom(2, 5, Infinity) });
  fc.assert(
    fc.property(frames, cuts, options, (list, sizes, how) => {
      const { bytes, expected } = encode(list);
      expect(parse(bytes, sizes, how)).toEqual({ seen: expected });
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('never hands over the whole of a body whose end marker is wrong', () => {
  fc.assert(
    fc.property(cuts, (sizes) => {
      const { bytes } = encode([{ type: FRAME_BODY, size: 5000 }]);
      bytes[bytes.length - 1] = 0;
      const { seen, error } = parse(bytes, sizes, { splitsBodies: true });
      expect(error.reason).toBe('FRAME_ERROR');
      expect((seen[0]?.payload.length ?? 0) / 2).toBeLessThan(5000);
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('refuses an oversized frame from its prefix alone', () => {
  expect(parse(Buffer.of(1, 0, 1, 255, 255, 255, 255), [7], {}).error.message).toContain('frame_too_large');
});
