import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../fields/index.ts';
import { escaped } from './frame.ts';
import { FRAMING } from './framing.ts';
import { FrameParser, MAX_HEADERS } from './parser.ts';

const SEEDED = { seed: 61_613, numRuns: 300 };
const latin1 = (text) => Buffer.from(text, 'latin1');
const anyText = fc.string({ unit: fc.constantFrom('a', 'b', ':', '\\', '\n', '\r', '\0', '\xff', ' '), maxLength: 8 });
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

/** Feeds the bytes in pieces that are overwritten afterwards, and puts off every frame once. */
function parse(bytes, sizes, limit = 2 ** 20) {
  const frames = [];
  let isPutOff = false;
  function frame({ command, headers }, chunk, _, start, end) {
    if (isPutOff) frames.push({ command, headers: [...headers], body: chunk.toString('latin1', start, end) });
    return !(isPutOff = !isPutOff);
  }
  const parser = new FrameParser({ frame, beat: () => undefined }, limit);
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const chunk = Buffer.from(bytes.subarray(at, (at += sizes[turn % sizes.length])));
    parser.push(chunk);
    parser.run();
    parser.leaveChunk();
    chunk.fill(0xdb);
  }
  while (!parser.run());
  return frames;
}

test('reads the same frames however the stream is cut', () => {
  const headers = fc.uniqueArray(fc.tuple(anyText, anyText), { selector: ([name]) => name, maxLength: 4 });
  const frame = fc.record({ headers, body: anyText, eol: fc.constantFrom('\n', '\r\n'), beats: fc.nat(2) });
  const property = fc.property(fc.array(frame), cuts, (written, sizes) => {
    const frames = written.map(({ headers, body }) => ({
      command: 'SEND',
      headers: body.includes('\0') ? [...headers, ['content-length', String(body.length)]] : headers,
      body,
    }));
    const text = frames.map(({ headers, body }, place) => {
      const { eol, beats } = written[place];
      return (
        ['SEND', ...headers.map((pair) => pair.map(escaped).join(':')), '', `${body}\0`].join(eol) + eol.repeat(beats)
      );
    });
    expect(parse(latin1(text.join('')), sizes)).toEqual(frames);
  });
  fc.assert(property, SEEDED);
});

test('gives any bytes the same frames or refusal however they are cut, and Wire can show them', () => {
  const piece = fc.oneof(anyText, fc.constantFrom('SEND\n', 'content-length:', '2\n', '\n\n', 'a:b\n', '\0'));
  function outcome(bytes, sizes) {
    try {
      return parse(bytes, sizes);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
      return error.message;
    }
  }
  const property = fc.property(fc.array(piece, { maxLength: 30 }), cuts, (pieces, sizes) => {
    const bytes = latin1(pieces.join(''));
    expect(outcome(bytes, sizes)).toEqual(outcome(bytes, [Infinity]));
    for (const { offset, length } of FRAMING.describe(FRAMING.maskSecrets(bytes), false).fields)
      expect(offset + length).toBeLessThanOrEqual(bytes.length);
  });
  fc.assert(property, SEEDED);
});

test('refuses a frame that is past a limit before the rest of it comes', () => {
  const withHeaders = (count) => latin1(`SEND\n${Array.from({ length: count }, (_, n) => `${n}:\n`).join('')}\n\0`);
  expect(parse(withHeaders(MAX_HEADERS), [64])).toHaveLength(1);
  expect(() => parse(withHeaders(MAX_HEADERS + 1), [64])).toThrow('limit of 100 headers');
  expect(parse(latin1('SEND\n\nabc\0'), [1], 10)).toHaveLength(1);
  expect(() => parse(latin1('SEND\n\nabcd'), [1], 10)).toThrow('limit of 10 bytes');
  expect(() => parse(latin1('SEND\ncontent-length:99\n\n'), [64], 100)).toThrow('limit of 100 bytes');
  expect(() => parse(Buffer.alloc(130_000, 'a'), [4096])).toThrow("frame's headers are larger");
});
