/** Values that plain JSON would alter, as amqplib takes them. No two match each other in a headers exchange. */
export const AWKWARD = {
  long: { '!': 'long', value: 9007199254740993n },
  least: { '!': 'long', value: -(2n ** 63n) },
  bytes: Buffer.of(0xff, 0xfe, 1),
  price: { '!': 'decimal', value: { places: 2, digits: 1990 } },
  whole: { '!': 'double', value: 1 },
  half: 0.1 + 0.2,
  ratio: { '!': 'float', value: 0.3 },
  when: { '!': 'timestamp', value: 1700000000 },
  lines: 'a\r\nb \\u5317 北京',
  nested: { list: [{ '!': 'double', value: 2 }, Buffer.of(0x80)] },
};

/** The same in Warren's JSON. */
export const AWKWARD_JSON = {
  long: { '!': 'long', value: '9007199254740993' },
  least: { '!': 'long', value: '-9223372036854775808' },
  bytes: { '!': 'bytes', value: '//4B' },
  price: { '!': 'decimal', value: '19.90' },
  whole: { '!': 'double', value: 1 },
  half: 0.30000000000000004,
  ratio: { '!': 'float', value: 0.3 },
  when: { '!': 'timestamp', value: 1700000000 },
  lines: 'a\r\nb \\u5317 北京',
  nested: {
    list: [
      { '!': 'double', value: 2 },
      { '!': 'bytes', value: 'gA==' },
    ],
  },
};

/** Binds a queue for each of those values, by its name, to `amq.headers`. */
export async function bindEach(channel, values: object = AWKWARD) {
  for (const [name, value] of Object.entries(values)) {
    await channel.assertQueue(name);
    await channel.bindQueue(name, 'amq.headers', '', { [name]: value });
  }
}

/** Publishes those values as one message's headers, and gives the queues that it did not reach. */
export async function missedQueues(channel) {
  channel.publish('amq.headers', '', Buffer.from('x'), { headers: AWKWARD });
  await channel.waitForConfirms();
  const missed = [];
  for (const name of Object.keys(AWKWARD)) if ((await channel.purgeQueue(name)).messageCount !== 1) missed.push(name);
  return missed;
}

export const tableOf = (headers) => Object.fromEntries(headers.map(({ name, value }) => [name, value]));
