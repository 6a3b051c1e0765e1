import fc from 'fast-check';
import { generate } from 'mqtt-packet';
import { expect, test } from 'vitest';
import { Refusal } from '../../../fields/index.ts';
import { PacketFraming } from '../wire.ts';
import { PacketParser, PacketReader, readConnect, readPublish } from './index.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const text = fc.string({ unit: 'grapheme', maxLength: 20 }).filter((value) => !value.includes('\0'));
const bytes = (maxLength) => fc.uint8Array({ maxLength }).map((array) => Buffer.from(array));
const publish = fc.record({
  cmd: fc.constant('publish'),
  topic: text,
  qos: fc.constantFrom(0, 1, 2),
  messageId: fc.integer({ min: 1, max: 65_535 }),
  payload: fc.oneof(bytes(300), fc.constant(Buffer.alloc(20_000, 7))),
  properties: fc.record(
    {
      contentType: text,
      correlationData: bytes(9),
      messageExpiryInterval: fc.nat(),
      userProperties: fc.record({ a: text }),
    },
    { requiredKeys: [] },
  ),
});

function bodyReader(packet) {
  const reader = new PacketReader(packet, 1);
  reader.varint();
  return reader;
}

test('reads what another codec wrote, however the stream is cut and whenever a packet is put off', () => {
  fc.assert(
    fc.property(
      fc.array(publish, { maxLength: 6 }),
      fc.infiniteStream(fc.integer({ min: 1, max: 9000 })),
      (packets, sizes) => {
        const read = [];
        let putsOff = false;
        function packet(chunk, at, start, end) {
          if ((putsOff = !putsOff)) return false;
          const reader = Object.assign(new PacketReader(chunk, start, end), { version: 5 });
          read.push({
            ...readPublish(reader, chunk[at]),
            payload: reader.binary(end - reader.position).toString('hex'),
          });
          return true;
        }
        const parser = new PacketParser({ packet }, 30_000);
        const stream = Buffer.concat(packets.map((one) => generate(one, { protocolVersion: 5 })));
        for (let at = 0; at < stream.length;) {
          const size = sizes.next().value;
          const chunk = Buffer.from(stream.subarray(at, (at += size % 2 ? size : 1 + (size % 3))));
          parser.push(chunk);
          parser.run();
          parser.leaveChunk();
          chunk.fill(0xdb);
        }
        while (!parser.run());
        expect(read).toEqual(
          packets.map(
            ({ topic, qos, messageId, payload, properties: { messageExpiryInterval, userProperties, ...same } }) => ({
              topic,
              packetId: qos === 0 ? 0 : messageId,
              payload: payload.toString('hex'),
              properties: {
                ...same,
                messageExpiry: messageExpiryInterval,
                user: userProperties && Object.entries(userProperties),
              },
            }),
          ),
        );
      },
    ),
    { ...SEEDED, numRuns: 100 },
  );
});

test('Wire shows no password, wherever a CONNECT is cut or damaged', () => {
  const will = { topic: 'a', payload: 'b', properties: { willDelayInterval: 1 } };
  const login = { username: 'u', password: Buffer.from('sesame') };
  const properties = { authenticationMethod: 'm', authenticationData: Buffer.from('sesame') };
  const connect = generate({ cmd: 'connect', protocolVersion: 5, clientId: 'c', will, ...login, properties });
  const framing = new PacketFraming();
  expect(readConnect(bodyReader(connect))).toMatchObject(login);
  expect(framing.describe(framing.maskSecrets(connect)).fields.at(-1)).toMatchObject({
    name: 'password',
    value: '******',
  });
  for (let end = 2; end <= connect.length; end++)
    expect(framing.maskSecrets(connect.subarray(0, end)).includes('ses')).toBe(false);
  const unflagged = Buffer.from(connect);
  unflagged[9] &= ~64;
  expect(framing.maskSecrets(unflagged).includes('ses')).toBe(false);
});

test('any bytes are read, or refused, and Wire can show them', () => {
  const framing = Object.assign(new PacketFraming(), { version: 5 });
  fc.assert(
    fc.property(fc.nat(255), fc.array(fc.oneof(fc.nat(4), fc.nat(255)), { maxLength: 30 }), (first, body) => {
      const packet = Buffer.from([first, body.length, ...body]);
      const { fields } = framing.describe(framing.maskSecrets(packet));
      for (const { offset, length } of fields) expect(offset + length).toBeLessThanOrEqual(packet.length);
      try {
        readConnect(bodyReader(packet));
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});
