import { once } from 'node:events';
import { connect } from 'node:net';
import { generate } from 'mqtt-packet';
import { seededRandom } from './random.ts';

const PROPERTIES = {
  contentType: 't',
  responseTopic: 'r/s',
  correlationData: Buffer.from('c'),
  userProperties: { a: 'b' },
};

function conversation(protocolVersion, pick) {
  const topic = () => pick(['a', 'a/b', 'a.b', '', '#', 'a/+']);
  const will = { topic: 'a', payload: 'w', qos: 1, retain: true, properties: { willDelayInterval: pick([0, 1]) } };
  const properties = {
    sessionExpiryInterval: pick([0, 1, 9]),
    topicAliasMaximum: 2,
    maximumPacketSize: pick([20, 60, 9999]),
  };
  const requests = [
    () => ({
      cmd: 'subscribe',
      subscriptions: [{ topic: topic(), qos: pick([0, 1, 2]), nl: pick([true, false]), rap: true }],
      properties: { subscriptionIdentifier: 5 },
    }),
    () => ({
      cmd: 'publish',
      topic: topic(),
      payload: 'x',
      qos: pick([0, 1]),
      retain: pick([true, false]),
      dup: pick([true, false]),
    }),
    () => ({
      cmd: 'publish',
      topic: 'a',
      payload: '',
      qos: 1,
      properties: { ...PROPERTIES, topicAlias: 1, messageExpiryInterval: pick([0, 5]) },
    }),
    () => ({ cmd: 'puback', reasonCode: pick([0, 128]) }),
    () => ({ cmd: 'unsubscribe', unsubscriptions: [topic()] }),
    () => ({ cmd: 'pingreq' }),
  ];
  return [
    { cmd: 'connect', protocolVersion, clientId: pick(['a', 'b', 'c']), clean: pick([true, false]), will, properties },
    ...Array.from({ length: 12 }, () => ({ ...pick(requests)(), messageId: pick([1, 2, 3]) })),
    { cmd: 'disconnect', reasonCode: pick([0, 4]), properties: { sessionExpiryInterval: pick([0, 5]) } },
  ].map((packet) => generate(packet, { protocolVersion }));
}

/** Holds seeded conversations, several at once and with the same few client ids, and damages some bytes of most. */
export async function fuzzMqtt(port, seed, rounds) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  async function converse() {
    const bytes = Buffer.concat(conversation(pick([4, 5, 5]), pick));
    for (let left = below(3); left > 0; left--) bytes[below(bytes.length)] = pick([0, 1, 127, 128, 255, below(256)]);
    const socket = connect(port, '127.0.0.1').resume();
    await once(socket.end(bytes), 'close').catch(() => undefined);
  }
  for (let round = 0; round < rounds; round++) await Promise.all([converse(), converse(), converse(), converse()]);
}
