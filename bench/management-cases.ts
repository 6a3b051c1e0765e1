export interface Driver {
  /** What the words in capitals stand for in a path or a command, but for `N`, which is the round. */
  names: Record<string, string>;
  http(method: string, path: string, body?: string): Promise<string>;
  ctl(...args: string[]): Promise<string>;
  /** Opens connections with a consumer each, and resolves when the API lists them. */
  connect(count: number): Promise<void>;
}

export interface Case {
  label: string;
  /** Not timed. */
  before?: (driver: Driver) => Promise<void>;
  /** `round` counts from 0, so that each run can make something new. */
  run: (driver: Driver, round: number) => Promise<string>;
  check?: (answer: string) => boolean;
  /** Exactly this many, so that a later case can undo each. */
  rounds?: number;
  /** RabbitMQ has no such route. */
  oursOnly?: true;
}

const ONCE = { rounds: 1 };
const CHANGE_ROUNDS = 15;
const COMMAND_ROUNDS = 3;
const EXCHANGES = 100;

/** In two files, since RabbitMQ takes no more than 10 MB at once. */
function definitions(queues: number): string[] {
  const declared = { durable: true, auto_delete: false, arguments: {} };
  const { bindings, ...objects } = {
    exchanges: Array.from({ length: EXCHANGES }, (_, index) => ({
      name: `x${index}`,
      type: 'topic',
      internal: false,
      ...declared,
    })),
    queues: Array.from({ length: queues }, (_, index) => ({ name: `q${index}`, ...declared })),
    bindings: Array.from({ length: 10 * queues }, (_, index) => ({
      source: `x${index % EXCHANGES}`,
      destination: `q${Math.floor(index / 10)}`,
      destination_type: 'queue',
      routing_key: `region${index % 7}.*.item${index}`,
      arguments: {},
    })),
  };
  const firstHalf = bindings.splice(0, bindings.length / 2);
  return [JSON.stringify({ ...objects, bindings: firstHalf }), JSON.stringify({ bindings })];
}

function filled(text: string, { names }: Driver, round: number, escape: (name: string) => string = String): string {
  return text
    .replace(/(?<=[^A-Z]|CONNECTION)N\b/g, String(round))
    .replace(/\b[A-Z]{2,}\d*\b/g, (word) => escape(names[word] ?? word));
}

function request(method: string, path: string, body?: object, more?: Partial<Case>): Case {
  return {
    label: `\`${method} ${path}\``,
    run: (driver, round) =>
      driver.http(
        method,
        filled(path, driver, round, encodeURIComponent),
        body && filled(JSON.stringify(body), driver, round),
      ),
    rounds: method === 'GET' ? undefined : CHANGE_ROUNDS,
    ...more,
  };
}

const gets = (paths: string): Case[] => paths.split(/\s+/).map((path) => request('GET', path));

function list(path: string, length: number, more?: Partial<Case>): Case {
  const check = (answer: string): boolean => (JSON.parse(answer) as unknown[]).length === length;
  return request('GET', path, undefined, { check, ...more });
}

/** Makes, reads and deletes one kind of object, and reads `lists` while they are there. */
function lifeOf(path: string, body: object, lists = ''): Case[] {
  return [request('PUT', path, body), ...gets(`${path.replace(/N\b/, '0')} ${lists}`.trim()), request('DELETE', path)];
}

function ctl(line: string, more?: Partial<Case>): Case {
  return {
    label: `\`ctl ${line}\``,
    run: (driver, round) => driver.ctl(...line.split(' ').map((word) => filled(word, driver, round))),
    rounds: COMMAND_ROUNDS,
    ...more,
  };
}

const lines = (count: number): Partial<Case> => ({ check: (answer) => answer.trimEnd().split('\n').length === count });

function topologyCases(queues: number): Case[] {
  const files = definitions(queues);
  const hasAll = (answer: string): boolean => (JSON.parse(answer) as { bindings: [] }).bindings.length === 10 * queues;
  return [
    request('PUT', 'vhosts/v', {}, ONCE),
    {
      label: '`POST definitions/v`',
      async run(driver) {
        for (const file of files) await driver.http('POST', 'definitions/v', file);
        return '';
      },
      ...ONCE,
    },
    ...['definitions', 'definitions/v'].map((path) => request('GET', path, undefined, { check: hasAll })),
    list('queues/v', queues),
    list('queues/v?columns=name,messages', queues),
    list('bindings/v', 11 * queues),
    list('exchanges/v', EXCHANGES + 7),
    list('queues/v/q1/bindings', 11),
    ...gets(`queues/v?page=1&page_size=50&sort=messages queues/v/q1 exchanges/v/x1 exchanges/v/x1/bindings/source
      exchanges/v/x1/bindings/destination bindings/v/e/x10/q/q1 vhosts vhosts/v`),
  ];
}

const NODE_CASES = gets(`whoami overview nodes nodes/NODE cluster-name aliveness-test/%2f health/checks/alarms
  health/checks/local-alarms health/checks/virtual-hosts health/checks/port-listener/PORT
  health/checks/protocol-listener/amqp health/checks/certificate-expiration/1/days`);

function clientCases(count: number): Case[] {
  return [
    list('connections', count, { before: (driver) => driver.connect(count) }),
    list('channels', count),
    list('consumers', count),
    ...gets('vhosts/%2f/connections connections/CONNECTION connections/CONNECTION/channels channels/CHANNEL'),
    ...['list_connections', 'list_channels', 'list_consumers'].map((command) => ctl(`-s ${command}`, lines(count))),
    request('DELETE', 'connections/CONNECTIONN'),
    ctl('close_all_connections done', ONCE),
  ];
}

const ALL = { configure: '.*', write: '.*', read: '.*' };
const POLICY = { pattern: '^q', definition: { 'max-length': 1000 } };

const CHANGE_CASES = [
  request('POST', 'exchanges/v/amq.default/publish', {
    routing_key: 'q1',
    payload: 'hello',
    payload_encoding: 'string',
    properties: {},
  }),
  request('POST', 'queues/v/q1/get', { count: 1, ackmode: 'ack_requeue_true', encoding: 'auto' }),
  request('DELETE', 'queues/v/q1/contents'),
  ...lifeOf('queues/v/newN', { durable: true }),
  ...lifeOf('exchanges/v/newN', { durable: true, type: 'direct' }),
  request('POST', 'bindings/v/e/x1/q/q1', { routing_key: 'newN' }),
  request('DELETE', 'bindings/v/e/x1/q/q1/newN'),
  ...lifeOf('vhosts/newN', {}),
  request('PUT', 'users/userN', { password: 'secret', tags: '' }),
  ...gets('users users/user0 users/without-permissions'),
  ...lifeOf('permissions/v/userN', ALL, 'permissions users/user0/permissions vhosts/v/permissions'),
  ...lifeOf('topic-permissions/v/userN', { exchange: 'x1', write: '.*', read: '.*' }, 'topic-permissions'),
  request('PUT', 'user-limits/userN/max-channels', { value: 10 }),
  request('PUT', 'vhost-limits/v/max-connections', { value: 10 }),
  ...gets('user-limits vhost-limits'),
  request('DELETE', 'users/userN'),
  ...['policies', 'operator-policies'].flatMap((kind) => [
    request('PUT', `${kind}/v/p`, POLICY, ONCE),
    ...gets(kind),
    request('DELETE', `${kind}/v/p`, undefined, ONCE),
  ]),
];

/** What the studio calls. */
const OWN_CASES = [
  ...gets(`warren/snapshot/v warren/messages/v warren/messages/v/export warren/queues/v/q1/messages warren/findings
    warren/readiness/v warren/allowed/v/guest warren/wire/v warren/faults/v/restart warren/takeaway/v warren/lessons
    warren/status warren/snippets`),
  request('POST', 'warren/explain/v/x1', { routing_key: 'region1.a.item1' }),
  request('POST', 'warren/faults/v/restart', { mode: 'clean' }, ONCE),
].map((item): Case => ({ ...item, oursOnly: true }));

function commandCases(queues: number): Case[] {
  const commands = `status; ping; list_exchanges -p v; list_vhosts; export_definitions FILE; add_user annN secret; list_users;
    change_password annN other; authenticate_user annN other; set_user_tags annN management;
    set_permissions -p v annN .* .* .*; list_permissions -p v; list_user_permissions annN;
    set_topic_permissions -p v annN x1 .* .*; list_topic_permissions -p v; list_user_topic_permissions annN;
    clear_topic_permissions -p v annN; clear_permissions -p v annN; clear_password annN; delete_user annN;
    add_vhost shopN; trace_on -p shopN; trace_off -p shopN; set_policy -p shopN p ^q {"max-length":1};
    list_policies -p shopN; clear_policy -p shopN p; delete_vhost shopN; purge_queue -p v q1; delete_queue -p v q2N`;
  return [
    ctl('-s list_queues -p v', lines(queues)),
    ctl('-s list_bindings -p v', lines(11 * queues)),
    ...commands.split(/;\s+/).map((line) => ctl(line)),
  ];
}

/** In order: each leaves what the next ones need. */
export function casesFor(queues: number): Case[] {
  return [
    ...topologyCases(queues),
    ...NODE_CASES,
    ...CHANGE_CASES,
    ...OWN_CASES,
    ...commandCases(queues),
    ...clientCases(queues / 10),
    ...['queues/v/q3N', 'exchanges/v/x3N'].map((path) => request('DELETE', path, undefined, { rounds: 5 })),
    request('DELETE', 'vhosts/v', undefined, ONCE),
  ];
}
