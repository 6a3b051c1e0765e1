// The filters of a stream's consumer: values, property filters and SQL.
import { SETTLED } from '../client/amqp10.js';

const MESSAGES = [
  {
    header: { priority: 9 },
    annotations: { ':x-stream-filter-value': 'eu' },
    properties: {
      messageId: { ulong: 1 },
      subject: 'order.new',
      contentType: ':text/plain',
      creationTime: { timestamp: 1000 },
      groupSequence: 7,
    },
    application: {
      n: { int: 7 },
      price: { double: 2.5 },
      city: 'Zürich',
      rush: true,
      code: { binary: '\x01\xff' },
      'odd name': '50%',
    },
    data: 'a',
  },
  {
    annotations: { ':x-stream-filter-value': 'us' },
    properties: { messageId: 'two', subject: '&order.paid', correlationId: 'ask' },
    application: { n: { long: -3 }, price: { float: 7 }, city: "O'Hare", rush: false, empty: null },
    data: 'b',
  },
  { application: { n: '7' }, data: 'c' },
];

const filterOf = (descriptor, value) => ({ [descriptor]: { described: descriptor, value } });
const sql = (value) => ({ ':sql-filter': { described: ':amqp:sql-filter', value } });
const properties = (fields) => filterOf(':amqp:properties-filter', fields);
const application = (fields) => filterOf(':amqp:application-properties-filter', fields);

/** Returns the messages that pass each filter, of those above and `d`, which came by 0-9-1, or that it was left out. */
async function passing(t, filters) {
  const session = await t.session10();
  const address = await session.queue(t.name('s'), { 'x-queue-type': 'stream' });
  await session.publish(address, ...MESSAGES);
  const first = filterOf(':rabbitmq:stream-offset-spec', 'first');
  const attach = (filter) => session.receiver(address, { ...SETTLED, source: { filter: { ...first, ...filter } } });
  (await t.channel()).publish('', t.name('s'), 'd', {
    messageId: 'four',
    priority: 1,
    headers: { n: 8, city: 'Oslo' },
  });
  const all = await attach({});
  all.flow(4);
  await all.deliveries(4);
  const results = await t.each(filters, async (filter) => {
    const link = await attach(filter);
    const missing = Object.keys(filter).filter((name) => !(name in link.attached.source.filter));
    link.flow(10, { drain: true });
    await link.flowed();
    const bodies = link.frames.map(({ message }) => message.data).join('');
    return missing.length > 0 ? `${bodies} without ${missing.join(' ')}` : bodies;
  });
  // RabbitMQ's stream coordinator may spin when a vhost is deleted with a stream in it.
  await (await t.session10()).request('DELETE', address);
  return results;
}

const expressions =
  (...texts) =>
  (t) =>
    passing(t, Object.fromEntries(texts.map((text) => [text.length > 80 ? text.length : text, sql(text)])));

export default {
  'filter values': (t) =>
    passing(t, {
      one: filterOf(':rabbitmq:stream-filter', 'eu'),
      list: filterOf(':rabbitmq:stream-filter', ['eu', 'us']),
      unfiltered: {
        ...filterOf(':rabbitmq:stream-filter', 'us'),
        ...filterOf(':rabbitmq:stream-match-unfiltered', true),
      },
      'and SQL': { ...filterOf(':rabbitmq:stream-filter', ['eu', 'us']), ...sql('n <> 7') },
      'of another type': filterOf(':rabbitmq:stream-filter', 5),
    }),

  'property filters': (t) =>
    passing(t, {
      equal: properties({ ':subject': 'order.new', ':content-type': ':text/plain', ':group-sequence': 7 }),
      'one differs': properties({ ':subject': 'order.new', ':group-sequence': 8 }),
      prefix: properties({ ':subject': '&p:order' }),
      suffix: properties({ ':subject': '&s:paid' }),
      escaped: properties({ ':subject': '&&order.paid' }),
      'unknown modifier': properties({ ':subject': '&x:order' }),
      'id as a number': properties({ ':message-id': { ulong: 1 } }),
      'id from 0-9-1': properties({ ':message-id': 'four' }),
      time: properties({ ':creation-time': { timestamp: 1000 } }),
      'wrong type': properties({ ':subject': ':order.new' }),
      'unknown field': properties({ ':colour': 'red' }),
      empty: properties({}),
      'by code': { ':any name': { described: 0x173, value: { ':correlation-id': 'ask' } } },
    }),

  'application property filters': (t) => {
    const fields = (count) => application(Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, n])));
    return passing(t, {
      'another width': application({ n: { ubyte: 7 } }),
      'integer for a float': application({ price: 7 }),
      text: application({ n: '7' }),
      boolean: application({ rush: false }),
      prefix: application({ city: '&p:O' }),
      'null for any value': application({ price: null }),
      'symbol as a key': application({ ':n': 7 }),
      sixteen: fields(16),
      seventeen: fields(17),
      'both sections': { ...properties({ ':subject': '&s:d' }), ...application({ city: '&p:O' }) },
      'twice for a section': {
        ':x': { described: 0x174, value: { n: 7 } },
        ':y': { described: 0x174, value: { n: 8 } },
      },
      'before SQL': { ...application({ n: 7 }), ...sql('n = 8') },
      'after SQL': { ...sql('n = 8'), ...application({ n: 7 }) },
    });
  },

  'SQL comparisons and arithmetic': expressions(
    'n = 7',
    'n <> 7',
    'n != 7.0',
    'n >= 7',
    'NOT n > 7',
    "n = '7'",
    "city > 'P'",
    "city = 'O''Hare'",
    'city = "Oslo"',
    'rush',
    'rush = FALSE',
    'rush > FALSE',
    'code = 0x01FF',
    'price = 2.5',
    'price = 0.7E1',
    'n + 1 * 2 = 9',
    '(n + 1) * 2 = 16',
    'n / 2 = 3.5',
    'n % 2 = -1',
    'price % 2 = 1',
    'NOT n / 0 = 1',
    '-n = 3',
    '+n = 7',
    'n - 1 - 1 = 5',
    'n',
    'UTC() > 1700000000000',
  ),

  'SQL logic with unknown values': expressions(
    'TRUE',
    'NOT rush',
    'rush OR n = 8',
    'NOT (rush AND n = 7)',
    'NOT (rush OR n = 7)',
    'NOT rush AND n < 0',
    'n = 8 OR n = 7 AND rush',
    'rush IS NULL',
    'rush IS NOT NULL',
    'empty IS NULL',
    'NOT NOT rush',
    'none = none',
    'NOT n',
    'n IN (7, 8)',
    "n NOT IN (7.0, '7')",
    'price NOT IN (1, none)',
    'n IN (price + 4.5)',
  ),

  'SQL patterns': expressions(
    "city LIKE 'O%'",
    "city LIKE '%h'",
    "city LIKE 'Z_rich'",
    "city LIKE '%r%'",
    "city LIKE 'Os%slo'",
    "city NOT LIKE 'Oslo'",
    "city LIKE 'O.*_'",
    "NOT n LIKE '%'",
    "[odd name] LIKE '50!%' ESCAPE '!'",
    "[odd name] LIKE '5!%' ESCAPE '!'",
    "city LIKE '%'",
  ),

  'SQL fields of other sections': expressions(
    'h.priority = 4',
    'header.priority > 4',
    'p.message_id = 1',
    "properties.message_id = 'four'",
    "p.content_type = 'text/plain'",
    'p.creation_time < UTC()',
    'p.subject IS NULL',
    'p.group_sequence = a.n',
    'application_properties.n = 8',
  ),

  'SQL that is left out': expressions(
    '',
    'n = 7 and rush',
    'rush = true',
    'left = 1',
    'n BETWEEN 1 AND 9',
    'n = 1E1',
    'n = .5',
    'code = 0x01ff',
    '1 < n < 9',
    '--n = 7',
    '(n) IS NULL',
    'n IN ()',
    'city LIKE city',
    "city LIKE 'a!' ESCAPE '!'",
    "city LIKE 'a' ESCAPE '!!'",
    'h.durable',
    'p.colour = 1',
    'm.key = 1',
    "city = 'open",
    '(n = 7',
    `${'NOT '.repeat(199)}rush`,
    `${'NOT '.repeat(200)}rush`,
  ),
};
