export interface Driver {
  /** Somewhere to export to. */
  file: string;
  http(method: string, path: string, body?: string): Promise<string>;
  ctl(...args: string[]): Promise<string>;
}

export interface Case {
  label: string;
  /** `round` counts from 0, so that each run can make something new. */
  run: (driver: Driver, round: number) => Promise<string>;
  check?: (answer: string) => boolean;
  once?: boolean;
}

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

/** `N` in the path stands for the round. */
function request(method: string, path: string, body?: object, more?: Partial<Case>): Case {
  return {
    label: `\`${method} ${path}\``,
    run: (driver, round) => driver.http(method, path.replace('N', String(round)), body && JSON.stringify(body)),
    ...more,
  };
}

function list(path: string, length: number): Case {
  return request('GET', path, undefined, { check: (answer) => (JSON.parse(answer) as unknown[]).length === length });
}

function ctl(line: string, more?: Partial<Case>): Case {
  return {
    label: `\`ctl ${line}\``,
    run: (driver) => driver.ctl(...line.replace('FILE', driver.file).split(' ')),
    once: true,
    ...more,
  };
}

const lines = (count: number): Partial<Case> => ({ check: (answer) => answer.trimEnd().split('\n').length === count });

/** In order: each leaves what the next ones need. */
export function casesFor(queues: number): Case[] {
  const files = definitions(queues);
  const once = { once: true };
  const all = { configure: '.*', write: '.*', read: '.*' };
  return [
    request('GET', 'whoami'),
    request('PUT', 'vhosts/v', {}, once),
    {
      label: '`POST definitions/v`',
      async run(driver) {
        for (const file of files) await driver.http('POST', 'definitions/v', file);
        return '';
      },
      once: true,
    },
    request('GET', 'definitions', undefined, {
      check: (answer) => (JSON.parse(answer) as { bindings: [] }).bindings.length === 10 * queues,
    }),
    list('queues/v', queues),
    list('queues/v?columns=name,messages', queues),
    request('GET', 'queues/v?page=1&page_size=50&sort=messages'),
    list('bindings/v', 11 * queues),
    list('exchanges/v', EXCHANGES + 7),
    list('queues/v/q1/bindings', 11),
    ...['queues/v/q1', 'exchanges/v/x1', 'overview', 'nodes', 'vhosts', 'users', 'permissions', 'policies'].map(
      (path) => request('GET', path),
    ),
    ...['connections', 'channels', 'consumers', 'health/checks/alarms'].map((path) => request('GET', path)),
    request('POST', 'exchanges/v/amq.default/publish', {
      routing_key: 'q1',
      payload: 'hello',
      payload_encoding: 'string',
      properties: {},
    }),
    request('POST', 'queues/v/q1/get', { count: 1, ackmode: 'ack_requeue_true', encoding: 'auto' }),
    request('DELETE', 'queues/v/q1/contents'),
    ctl('-s list_queues -p v', lines(queues)),
    ctl('-s list_bindings -p v', lines(11 * queues)),
    ...['status', 'list_exchanges -p v', 'list_connections', 'list_users', 'export_definitions FILE'].map((line) =>
      ctl(line),
    ),
    ...['add_user ann secret', 'set_permissions -p v ann .* .* .*', 'purge_queue -p v q1', 'delete_queue -p v q2'].map(
      (line) => ctl(line),
    ),
    request('PUT', 'queues/v/newN', { durable: true }),
    request('PUT', 'exchanges/v/newN', { durable: true, type: 'direct' }),
    request('POST', 'bindings/v/e/x1/q/q1', { routing_key: 'new' }, once),
    request('PUT', 'users/userN', { password: 'secret', tags: '' }),
    request('PUT', 'permissions/v/user0', all),
    request('PUT', 'policies/v/p', { pattern: '^q', definition: { 'max-length': 1000 } }, once),
    request('DELETE', 'queues/v/q3', undefined, once),
    request('DELETE', 'exchanges/v/x3', undefined, once),
    request('DELETE', 'vhosts/v', undefined, once),
  ];
}
