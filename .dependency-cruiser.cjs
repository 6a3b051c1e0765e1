const studioLayers = require('./scripts/studio-layers.cjs');

/** Each folder of the broker, and the other folders of the broker that it may import. */
const CORE = ['fields', 'contract', 'routing', 'core'];
const BROKER_LAYERS = {
  fields: [],
  contract: ['fields/json'],
  tls: [],
  routing: ['fields', 'contract'],
  core: CORE,
  storage: CORE,
  transport: CORE,
  'protocols/crossing': CORE,
  'protocols/amqp091': [...CORE, 'transport'],
  'protocols/amqp091/codec': ['fields'],
  'protocols/mqtt': [...CORE, 'transport', 'protocols/crossing'],
  'protocols/stomp': [...CORE, 'transport', 'protocols/crossing'],
  'protocols/stream': [...CORE, 'transport', 'protocols/crossing'],
  'protocols/amqp10': [...CORE, 'transport', 'protocols/crossing'],
  management: CORE,
  probe: CORE,
  insight: CORE,
  // It is an AMQP 0-9-1 client of RabbitMQ, and reads exact properties from the frames that it receives.
  remote: [...CORE, 'protocols/amqp091/codec'],
};

/** A room of core may import only the rooms before it. The files at the top of core join them, and `edits` uses those. */
const CORE_ROOMS = [
  'scheduling',
  'message',
  'flows',
  'access',
  'queue',
  'topology',
  'map',
  'recording',
  'triage',
  'session',
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    // Components may nest each other, as a text does its glossary terms.
    forbid('no-cycles', { pathNot: '\\.svelte$' }, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    ...Object.entries(BROKER_LAYERS).map(([layer, below]) =>
      forbid(
        `${layer}-imports-downwards`,
        { path: `^broker/${layer}/` },
        { path: '^broker/', pathNot: `^broker/(${[layer, ...below].join('|')})/` },
      ),
    ),
    ...CORE_ROOMS.map((room, place) =>
      forbid(
        `core-${room}-imports-downwards`,
        { path: `^broker/core/${room}/` },
        { path: '^broker/core/', pathNot: `^broker/core/(${CORE_ROOMS.slice(0, place + 1).join('|')})/` },
      ),
    ),
    forbid('core-does-not-import-edits', { path: '^broker/core/[^/]+$' }, { path: '^broker/core/edits/' }),
    forbid(
      'protocols-stay-apart',
      { path: '^broker/protocols/([^/]+)/' },
      { path: '^broker/protocols/', pathNot: '^broker/protocols/($1|crossing)/' },
    ),
    ...studioLayers.map(({ folder, barred }) =>
      forbid(
        `studio-${folder}-imports-downwards`,
        { path: `^renderer/${folder}/` },
        { path: `^renderer/(${barred.join('|')})/` },
      ),
    ),
    forbid('broker-stands-alone', { path: '^broker/' }, { path: '^(tutorials|renderer)/' }),
    forbid(
      'only-the-broker-contract',
      { path: '^(tutorials|renderer)/' },
      { path: '^broker/', pathNot: '^broker/contract/' },
    ),
    forbid(
      'only-the-lesson-contract',
      { path: '^renderer/' },
      { path: '^tutorials/', pathNot: '^tutorials/contract/' },
    ),
    forbid('nothing-imports-the-studio', { pathNot: '^renderer/' }, { path: '^renderer/' }),
    forbid('nothing-imports-main', { pathNot: '^main/' }, { path: '^main/' }),
    forbid(
      'browser-safe',
      { path: '^(renderer|broker/fields/json|(broker|tutorials)/contract)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid('electron-in-the-shell-alone', { pathNot: '^main/desktop/' }, { path: 'node_modules/electron/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'svelte', 'default'],
    },
  },
};
