// The four exchange types, the default exchange, and returns.
export default {
  'direct keys match exactly': (t) =>
    t.keyRoutes('direct', ['a', 'A', 'a.*', '#', ''], ['a', 'A', 'a.b', 'a.*', '', 'a ']),

  'fanout ignores keys': (t) => t.keyRoutes('fanout', ['a', ''], ['a', 'b', '']),

  'topic star matches one word': (t) =>
    t.keyRoutes('topic', ['*', '*.*', 'a.*', '*.b.*', 'a.b'], ['a', 'a.b', 'a.b.c', 'b', 'x.b', 'a.b.c.d']),

  'topic hash matches any number of words': (t) =>
    t.keyRoutes(
      'topic',
      ['#', 'a.#', '#.c', 'a.#.c', '#.b.#'],
      ['a', 'c', 'b', 'a.c', 'a.b.c', 'a.b.b.c', 'a.c.d', 'ab'],
    ),

  'topic empty keys and empty words': (t) =>
    t.keyRoutes('topic', ['', '*', '#', '*.*', 'a.*', 'a.*.b', 'a..b'], ['', '.', 'a.', 'a..b', 'a.b', 'a']),

  'topic wildcards count only as whole words': (t) =>
    t.keyRoutes(
      'topic',
      ['a*', 'a#', '*a.b', 'a+.b', '(a|b)'],
      ['a', 'ab', 'a*', 'a#', 'aa.b', '*a.b', 'a+.b', '(a|b)'],
    ),

  async 'several matching bindings deliver one copy'(t) {
    const ch = await t.channel();
    const x = await ch.exchange('x', 'topic');
    const q = await ch.queue('q');
    for (const key of ['#', 'a.*', '*.b', 'a.b']) await ch.bind(q, x, key);
    ch.publish(x, 'a.b', 'once');
    return ch.drain(q);
  },

  'headers all, any and the default': (t) =>
    t.routes(
      'headers',
      {
        all: ['', { 'x-match': 'all', a: '1', b: '2' }],
        any: ['', { 'x-match': 'any', a: '1', b: '2' }],
        unspecified: ['key', { a: '1', b: '2' }],
      },
      {
        both: ['', { a: '1', b: '2' }],
        one: ['', { a: '1' }],
        extra: ['', { a: '1', b: '2', c: '3' }],
        wrong: ['', { a: '2', b: '1' }],
        none: ['key'],
      },
    ),

  'headers bindings with nothing to match': (t) =>
    t.routes(
      'headers',
      { all: ['', { 'x-match': 'all' }], any: ['', { 'x-match': 'any' }], empty: ['', {}] },
      { some: ['', { a: '1' }], none: [''] },
    ),

  'headers starting with x- count only in the with-x modes': (t) =>
    t.routes(
      'headers',
      Object.fromEntries(
        ['all', 'any', 'all-with-x', 'any-with-x'].map((mode) => [mode, ['', { 'x-match': mode, 'x-a': '1', b: '2' }]]),
      ),
      { x: ['', { 'x-a': '1' }], b: ['', { b: '2' }], both: ['', { 'x-a': '1', b: '2' }] },
    ),

  async 'an invalid x-match is refused'(t) {
    const queue = await (await t.channel()).queue('q');
    return t.gist(await t.try('queue.bind', { queue, exchange: 'amq.headers', args: { 'x-match': 'some' } }), ' <<');
  },

  async 'an unroutable mandatory message comes back whole'(t) {
    const ch = await t.channel();
    const x = await ch.exchange('x', 'direct');
    ch.publish(x, 'k', 'dropped');
    ch.publish(x, 'k', 'returned', { mandatory: true, messageId: 'id', headers: { a: 1 } });
    return ch.take(1);
  },

  async 'returns keep their order and precede later replies'(t) {
    const ch = await t.channel();
    const q = await ch.queue('q');
    for (const key of ['a', 'q', 'b', 'c']) ch.publish('', t.name(key), key, { mandatory: true });
    const queued = t.bodies(await ch.drain(q));
    return { queued, returned: t.bodies(await ch.take(3)), received: ch.log.slice(2, 6) };
  },

  'publishing to a missing exchange closes the channel': (t) => t.tryPublish(t.name('missing'), 'k', 'm'),

  'the immediate flag is not implemented': (t) => t.tryPublish('', t.name('q'), 'm', { immediate: true }),
};
