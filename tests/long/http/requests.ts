/** `METHOD path`, then the body, and the login if it is not guest's. `NODE` stands for the broker's node, and `STATUS` is a GET whose body is not compared. */
export type Request = [line: string, body?: unknown, login?: string];

const ALL = { configure: '.*', write: '.*', read: '.*' };
const durable = (args = {}) => ({ durable: true, arguments: args });
const policy = (definition, more = {}) => ({ pattern: '^capped', definition, ...more });
const message = (key: string, more = {}) => ({
  routing_key: key,
  payload: 'hello',
  payload_encoding: 'string',
  properties: {},
  ...more,
});
const get = (more = {}) => ({ count: 5, ackmode: 'ack_requeue_false', encoding: 'auto', ...more });
const QUORUM = { 'x-queue-type': 'quorum' };
const TAGS = ['management', 'policymaker', 'monitoring'];

/** Makes the vhost `shop`, which the readings are of. */
export const SETUP: Request[] = [
  ['PUT vhosts/shop', { description: 'the shop', tags: 'a,b' }],
  ['PUT exchanges/shop/events', { type: 'topic', durable: true }],
  ['PUT exchanges/shop/capped-hash', { type: 'x-consistent-hash', durable: true }],
  ['PUT queues/shop/classic', durable()],
  ['PUT queues/shop/quorum', durable(QUORUM)],
  ['PUT queues/shop/stream', durable({ 'x-queue-type': 'stream' })],
  ['PUT queues/shop/capped', durable({ 'x-single-active-consumer': true, 'x-max-priority': 3 })],
  ['PUT queues/shop/capped-quorum', durable({ ...QUORUM, 'x-consumer-timeout': 120_000 })],
  ['PUT queues/shop/endless', durable({ ...QUORUM, 'x-delivery-limit': -1 })],
  ['POST bindings/shop/e/events/q/classic', { routing_key: 'order.#' }],
  ['POST bindings/shop/e/events/q/quorum', { routing_key: 'order.*' }],
  ['POST bindings/shop/e/events/q/stream', { routing_key: 'order.new', arguments: { note: 1 } }],
  ['POST bindings/shop/e/amq.fanout/e/events', {}],
  ['PUT policies/shop/short', policy({ 'max-length': 50, 'alternate-exchange': 'events' })],
  ['PUT policies/shop/strict', policy({ 'delivery-limit': 3 }, { priority: 1 })],
  ['PUT operator-policies/shop/shorter', policy({ 'max-length': 40 }, { 'apply-to': 'queues' })],
  ['PUT vhost-limits/shop/max-queues', { value: 100 }],
  ['PUT global-parameters/team', { value: { name: 'checkout' } }],
  ['PUT cluster-name', { name: 'shop-cluster' }],
  ...TAGS.flatMap((tag): Request[] => [
    [`PUT users/${tag}`, { password: tag, tags: tag }],
    [`PUT permissions/shop/${tag}`, { configure: '^own', write: '^own', read: '^own' }],
  ]),
  ['PUT users/untagged', { password: 'untagged', tags: '' }],
  ['PUT user-limits/management/max-channels', { value: 10 }],
  ['PUT topic-permissions/shop/management', { exchange: 'events', write: '^own', read: '.*' }],
];

const words = (text: string) => text.trim().split(/\s+/);

export const READINGS: Request[] = words(`
  overview cluster-name version whoami extensions nodes nodes/NODE nodes/NODE/memory auth/attempts/NODE
  feature-flags deprecated-features deprecated-features/used
  vhosts vhosts/shop vhosts/shop/permissions vhosts/shop/topic-permissions vhosts/shop/connections vhosts/shop/channels
  users users/management users/without-permissions users/management/permissions users/management/topic-permissions
  permissions permissions/shop/management topic-permissions topic-permissions/shop/management
  user-limits user-limits/management vhost-limits vhost-limits/shop
  policies policies/shop/short operator-policies operator-policies/shop/shorter
  parameters parameters/vhost-limits global-parameters global-parameters/team
  exchanges/shop exchanges/shop/events exchanges/shop/amq.default exchanges/shop?page=2&page_size=3
  exchanges/shop/events/bindings/source exchanges/shop/events/bindings/destination
  queues/shop queues/detailed queues/shop/classic queues/shop/quorum queues/shop/stream queues/shop/capped
  queues/shop/capped-quorum queues/shop/endless queues/shop/classic/bindings queues/quorum/shop/quorum/status
  queues?page=1&name=^c.*d$&use_regex=true&columns=name queues/shop?columns=name,messages_details.rate,nothing
  bindings/shop bindings/shop/e/events/q/classic bindings/shop/e/events/q/classic/order.%2523
  connections connections/username/guest channels consumers consumers/shop
  definitions definitions/shop all-configuration
  aliveness-test/shop healthchecks/node healthchecks/node/NODE
  health/checks/alarms health/checks/local-alarms health/checks/virtual-hosts health/checks/is-in-service
  health/checks/node-is-quorum-critical health/checks/ready-to-serve-clients health/checks/below-node-connection-limit
  health/checks/metadata-store/initialized health/checks/metadata-store/initialized/with-data
  health/checks/certificate-expiration/1/days health/checks/protocol-listener/amqp health/checks/protocol-listener/mqtt
  health/checks/port-listener/1 health/checks/reached-target-cluster-size
  health/checks/quorum-queues-without-elected-leaders/all-vhosts
  health/checks/quorum-queues-without-elected-leaders/vhost/shop/pattern/q.*
`).map((path) => [`GET ${path}`]);

const MISSING = words(`
  nothing nodes/none vhosts/none vhosts/none/connections vhosts/none/permissions users/none users/none/permissions
  permissions/shop/none topic-permissions/shop/guest policies/none policies/shop/none operator-policies/shop/none
  exchanges/none exchanges/shop/none exchanges/shop/none/bindings/source queues/none queues/shop/none
  queues/shop/none/bindings bindings/none bindings/shop/e/none/q/none bindings/shop/e/events/q/classic/none
  connections/none connections/none/channels connections/username/none channels/none consumers/none definitions/none
  vhost-limits/none user-limits/none parameters/shovel parameters/shovel/none parameters/shovel/shop/none
  global-parameters/none aliveness-test/none auth/attempts/none queues/quorum/shop/classic/status
  queues/shop?page=0 queues/shop?page=9 queues/shop?page=1&page_size=501 queues/shop?page=x
  health/checks/port-listener/x health/checks/certificate-expiration/1/x
`);

const UNDELETABLE = words(`
  vhosts/none users/none permissions/shop/untagged topic-permissions/shop/untagged policies/shop/none
  operator-policies/shop/none exchanges/shop/none exchanges/shop/amq.topic exchanges/shop/amq.default
  exchanges/shop/events?if-unused=true queues/shop/none queues/none/none queues/shop/none/contents
  queues/shop/stream/contents queues/shop/quorum?if-empty=true queues/shop/quorum?if-unused=true
  bindings/shop/e/events/q/classic/none bindings/shop/e/amq.default/q/classic/classic connections/none
  connections/username/none global-parameters/none parameters/shovel/shop/none vhost-limits/shop/max-connections
  vhost-limits/none/max-queues user-limits/none/max-channels vhosts/none/deletion/protection overview
`);

const RESTRICTED = words(`
  nodes vhosts vhosts/shop users users/management permissions policies/shop policies/shop/short operator-policies/shop
  operator-policies/shop/shorter parameters global-parameters global-parameters/team vhost-limits user-limits
  user-limits/management definitions definitions/shop queues/%2F exchanges/%2F/amq.topic feature-flags cluster-name
  deprecated-features auth/attempts/NODE health/checks/alarms aliveness-test/%2F connections/username/guest whoami
`);

/** Played in order, in a vhost of their own where they change anything. */
export const CHANGES: Request[] = [
  ...MISSING.map((path): Request => [`GET ${path}`]),
  ...UNDELETABLE.map((path): Request => [`DELETE ${path}`]),
  ['GET overview', undefined, 'guest:wrong'],
  ['GET overview', undefined, 'untagged:untagged'],
  ...TAGS.flatMap((tag): Request[] => {
    const login = `${tag}:${tag}`;
    return [
      ...RESTRICTED.map((path): Request => [`STATUS ${path}`, undefined, login]),
      ['PUT queues/shop/theirs', durable(), login],
      ['PUT exchanges/shop/theirs', { type: 'direct' }, login],
      ['PUT queues/%2F/own', durable(), login],
      ['POST bindings/shop/e/events/q/classic', {}, login],
      ['POST exchanges/shop/events/publish', message('a'), login],
      ['POST queues/shop/classic/get', get(), login],
      ['DELETE queues/shop/classic/contents', undefined, login],
      ['DELETE queues/shop/classic', undefined, login],
      ['PUT policies/shop/own', policy({ expires: 1000 }, { pattern: '^own' }), login],
      ['DELETE policies/shop/own', undefined, login],
      ['PUT operator-policies/shop/own', policy({ expires: 1000 }), login],
      ['PUT global-parameters/own', { value: 1 }, login],
      ['DELETE global-parameters/own', undefined, login],
      ['PUT cluster-name', { name: 'theirs' }, login],
      ['PUT vhosts/own', {}, login],
    ];
  }),

  ['PUT vhosts/w'],
  ['PUT vhosts/w', { description: 'work', tags: ['x'], default_queue_type: 'quorum' }],
  ['PUT queues/w/by-default', durable()],
  ['GET queues/w/by-default?columns=type,arguments'],
  ['PUT vhosts/w', { defaultqueuetype: 'classic', description: 'work', tags: 'x' }],
  ['GET vhosts/w?columns=metadata'],
  ['PUT vhosts/w', { tracing: false }],
  ['GET vhosts/w?columns=description,tags,default_queue_type'],
  ['POST vhosts/w/start/NODE'],

  // Terraform's client sends the zero value of whatever is not set.
  ['PUT vhosts/zero', { description: '', tags: '', default_queue_type: 'classic', tracing: false }],
  ['PUT queues/zero/q', { type: '', durable: true, auto_delete: false, arguments: {} }],
  ['PUT policies/zero/p', policy({ expires: 9000 }, { vhost: '', name: '', priority: 0, 'apply-to': 'all' })],
  ['PUT users/zero', { name: '', tags: '', password: 'zero' }],
  ['DELETE users/zero'],
  ['DELETE vhosts/zero'],

  ['PUT queues/w/q', durable()],
  ['PUT queues/w/q', durable()],
  ['PUT queues/w/q', durable({ 'x-max-length': 1 })],
  ['PUT queues/w/q', { durable: 'perhaps' }],
  ['PUT queues/w/q', '{'],
  ['PUT queues/w/q', '[]'],
  ['PUT queues/w/plain', {}],
  ['GET queues/w/plain?columns=durable,auto_delete'],
  ['PUT queues/w/bodiless'],
  ['PUT queues/w/amq.q', durable()],
  ['PUT queues/w/bad', durable({ 'x-max-length': 'many' })],
  ['PUT queues/w/bad', durable({ 'x-queue-type': 'other' })],
  ['PUT queues/w/bad', { durable: false, arguments: QUORUM }],
  ['PUT queues/w/placed', { durable: true, node: 'NODE' }],
  ['PUT queues/none/q', durable()],
  ['PUT exchanges/w/x', { type: 'direct' }],
  ['GET exchanges/w/x?columns=durable,auto_delete,internal'],
  ['PUT exchanges/w/x', { type: 'direct' }],
  ['PUT exchanges/w/x', { type: 'topic' }],
  ['PUT exchanges/w/typeless', {}],
  ['PUT exchanges/w/bad', { type: 'other' }],
  ['PUT exchanges/w/amq.x', { type: 'direct' }],
  ['PUT exchanges/w/inner', { type: 'fanout', internal: true }],
  ['PUT exchanges/none/x', { type: 'direct' }],
  ['POST bindings/w/e/x/q/q', { routing_key: 'k' }],
  ['POST bindings/w/e/x/q/q', { routing_key: 'k' }],
  ['POST bindings/w/e/x/q/q', { routing_key: 'a b/~c' }],
  ['GET bindings/w/e/x/q/q'],
  ['POST bindings/w/e/x/q/none', {}],
  ['POST bindings/w/e/none/q/q', {}],
  ['POST bindings/w/e/amq.default/q/q', {}],
  ['POST bindings/w/e/amq.headers/q/q', { arguments: { 'x-match': 'some' } }],
  ['POST bindings/none/e/x/q/q', {}],

  ['POST exchanges/w/x/publish', message('k', { properties: { delivery_mode: 2, headers: { a: [1, 'b', 1.5] } } })],
  ['POST exchanges/w/x/publish', message('k', { payload: '/w==', payload_encoding: 'base64' })],
  ['POST exchanges/w/x/publish', message('k', { properties: { priority: 1, timestamp: 5, unknown: 1 } })],
  ['POST exchanges/w/x/publish', message('other')],
  ['POST exchanges/w/x/publish', { routing_key: 'k' }],
  ['POST exchanges/w/x/publish', message('k', { payload_encoding: 'other' })],
  ['POST exchanges/w/x/publish', message('k', { properties: { user_id: 'other' } })],
  ['POST exchanges/w/x/publish', message('k', { properties: { expiration: 'soon' } })],
  ['POST exchanges/w/inner/publish', message('k')],
  ['POST exchanges/w/none/publish', message('k')],
  ['POST exchanges/none/x/publish', message('k')],
  ['POST exchanges/w/amq.default/publish', message('by-default')],
  ['DELETE queues/w/q?if-empty=true'],
  ['POST queues/w/q/get', get({ count: 1, ackmode: 'ack_requeue_true', truncate: 2 })],
  ['POST queues/w/q/get', get()],
  ['POST queues/w/q/get', get()],
  ['POST queues/w/by-default/get', get({ ackmode: 'reject_requeue_true', encoding: 'base64' })],
  ['POST queues/w/q/get', {}],
  ['POST queues/w/q/get', get({ ackmode: 'other' })],
  ['POST queues/w/none/get', get()],
  ['POST queues/shop/stream/get', get()],
  ['PUT queues/w/full', durable({ 'x-max-length': 0, 'x-overflow': 'reject-publish' })],
  ['POST exchanges/w/amq.default/publish', message('full')],
  ['POST queues/w/q/actions', { action: 'other' }],
  ['DELETE queues/w/q/contents'],
  ['DELETE bindings/w/e/x/q/q/k'],
  ['DELETE queues/w/q?if-empty=true&if-unused=true'],
  ['DELETE exchanges/w/x'],

  ['PUT policies/w/p', policy({ 'max-length': 1 })],
  ['PUT policies/w/p', policy({ 'max-length': 2 }, { priority: 1, 'apply-to': 'quorum_queues' })],
  ['PUT policies/w/bad', policy({})],
  ['PUT policies/w/bad', policy({ other: 1 })],
  ['PUT policies/w/bad', policy({ 'max-length': 'many' })],
  ['PUT policies/w/bad', policy({ 'max-length': 1 }, { pattern: '(' })],
  ['PUT policies/w/bad', policy({ 'max-length': 1 }, { 'apply-to': 'other' })],
  ['PUT policies/w/bad', { definition: { 'max-length': 1 } }],
  ['PUT policies/none/p', policy({ 'max-length': 1 })],
  ['PUT operator-policies/w/bad', policy({ 'dead-letter-exchange': 'x' })],
  ['DELETE policies/w/p'],
  ['PUT vhost-limits/w/other', { value: 1 }],
  ['PUT vhost-limits/w/max-queues', { value: 'many' }],
  ['PUT vhost-limits/w/max-queues', { value: 0 }],
  ['PUT queues/w/over', durable()],
  ['PUT parameters/vhost-limits/w/limits', { value: { 'max-connections': 4 } }],
  ['GET vhost-limits/w'],
  ['DELETE parameters/vhost-limits/w/limits'],
  ['GET vhost-limits/w'],
  ['PUT parameters/operator_policy/w/cap', { value: policy({ expires: 9000 }, { priority: 0, 'apply-to': 'queues' }) }],
  ['GET operator-policies/w'],
  ['DELETE parameters/operator_policy/w/cap'],
  ['PUT parameters/shovel/w/s', { value: {} }],
  ['PUT global-parameters/g', { value: [1] }],
  ['PUT global-parameters/g', { value: 'two' }],
  ['PUT global-parameters/g', {}],
  ['GET global-parameters/g'],
  ['DELETE global-parameters/g'],
  ['PUT cluster-name', {}],

  ['PUT users/u', { password: 'one', tags: 'management' }],
  ['PUT users/u', { tags: ['management', 'x'] }],
  ['GET whoami', undefined, 'u:one'],
  ['PUT users/u', { password: 'two' }],
  ['PUT users/u', { password: 'a', password_hash: 'YQ==', tags: '' }],
  ['PUT users/u', { password_hash: '', tags: '' }],
  ['GET users/u'],
  ['PUT users/v', { tags: '' }],
  ['PUT permissions/w/u', ALL],
  ['PUT permissions/w/u', ALL],
  ['PUT permissions/w/u', { ...ALL, read: '(' }],
  ['PUT permissions/w/u', { read: '.*' }],
  ['PUT permissions/w/none', ALL],
  ['PUT permissions/none/u', ALL],
  ['PUT topic-permissions/w/u', { exchange: 'amq.topic', write: '', read: '' }],
  ['PUT topic-permissions/w/u', { exchange: 'other', write: '', read: '' }],
  ['PUT topic-permissions/w/u', { write: '', read: '' }],
  ['DELETE topic-permissions/w/u/amq.topic'],
  ['DELETE topic-permissions/w/u'],
  ['DELETE permissions/w/u'],
  ['PUT user-limits/u/other', { value: 1 }],
  ['PUT user-limits/none/max-channels', { value: 1 }],
  ['POST users/bulk-delete', { users: ['u', 'v', 'none'] }],
  ['POST users/bulk-delete', {}],

  ['POST definitions/w', { queues: [{ name: 'imported', durable: true, auto_delete: false, arguments: {} }] }],
  ['POST definitions/none', {}],
  ['POST definitions', '{'],
  ['PUT feature-flags/stream_queue/enable', {}],
  ['PUT feature-flags/none/enable', {}],
  ['POST rebalance/queues'],
  ['POST overview', {}],
  ['POST vhosts/w/deletion/protection'],
  ['GET vhosts/w?columns=protected_from_deletion'],
  ['DELETE vhosts/w'],
  ['DELETE vhosts/w/deletion/protection'],
  ['DELETE vhosts/w'],
];
